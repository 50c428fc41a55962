package dev.baton.internal.engine;

import dev.baton.internal.codec.Label;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.Settings;
import dev.baton.internal.runtime.StoreCalls;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** When to ask the store about one claim, and which answers are still news. Questions are numbered from 1. */
final class RenewalSchedule {

    private static final long LONGEST_REST = TimeUnit.SECONDS.toNanos(1);

    private final Settings settings;
    private long asked;
    private long answered;
    /** The last question that was answered, failed or timed out. */
    private long settled;

    private Moment lastAsked;
    private Moment unansweredSince;
    private long dueAt;
    private boolean hinted;
    private int failures;
    private long beat;
    private volatile boolean resting;
    private volatile long restUntil;

    RenewalSchedule(Settings settings, Moment now) {
        this.settings = settings;
        this.lastAsked = now;
        this.unansweredSince = now;
    }

    /** Returns the number of the new question. If it goes unanswered, it is asked again after an eighth of the lease. */
    long asked(Moment now, Validity validity) {
        if (!isAsking()) {
            unansweredSince = now;
        }
        if (answered == asked) {
            beat++;
        }
        lastAsked = now;
        hinted = false;
        resting = false;
        dueAt = now.nanos() + horizon(validity) / 8;
        return ++asked;
    }

    /** Returns false if a later question has been answered already. */
    boolean answered(long number) {
        if (number < answered) {
            return false;
        }
        answered = number;
        settled = Math.max(settled, number);
        unansweredSince = lastAsked;
        failures = 0;
        return true;
    }

    /** Returns false if the question had been given up or overtaken already. */
    boolean failed(long number, Moment now, Validity validity) {
        if (number <= settled) {
            return false;
        }
        settled = number;
        unansweredSince = lastAsked;
        dueAt = now.nanos() + Math.min(StoreCalls.retryDelay(++failures), horizon(validity) / 20);
        return true;
    }

    /** If the store has been silent for a request timeout, gives up the open questions and returns since when. */
    @Nullable
    Moment timedOut(Moment now, Validity validity) {
        Moment since = unansweredSince;
        boolean silent = now.since(since) >= settings.requestTimeout().toNanos();
        return silent && failed(asked, now, validity) ? since : null;
    }

    private long horizon(Validity validity) {
        return validity.trust() > 0 ? validity.trust() : settings.lease().toNanos();
    }

    void askAgain(Moment from, long afterNanos) {
        dueAt = from.nanos() + afterNanos;
        resting = false;
    }

    void askSoon() {
        hinted = true;
        resting = false;
    }

    /** Spares the claim the keeper's visits until its next question is due, for at most this long. */
    void rest(Moment now, long atMostNanos) {
        restUntil = now.nanos() + Math.min(dueAt - now.nanos(), Math.min(atMostNanos, LONGEST_REST));
        resting = !isAsking() && !hinted;
    }

    /** Safe to call outside a step. */
    boolean isResting(Moment now) {
        return resting && now.nanos() - restUntil < 0;
    }

    /** Safe to call outside a step. */
    void endRest() {
        resting = false;
    }

    boolean isDue(Moment now) {
        return hinted || now.nanos() - dueAt >= 0;
    }

    boolean isAsking() {
        return settled < asked;
    }

    /** Returns zero while a question is open, since the {@link #beat} rises only with one that follows an answer. */
    long quietFor(Moment now) {
        return isAsking() ? 0 : now.since(lastAsked);
    }

    /** See {@link Label.Stall}. */
    long beat() {
        return beat;
    }
}
