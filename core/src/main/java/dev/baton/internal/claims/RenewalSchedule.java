package dev.baton.internal.claims;

import dev.baton.internal.codec.Label;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.StoreCalls;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one claim is renewed, and which answers are still current. Requests are numbered from 1. The methods run
 * inside a step of the claim's queue, unless they say otherwise.
 */
final class RenewalSchedule {
    static final long LONGEST_SKIP = TimeUnit.SECONDS.toNanos(1);

    private final ClientContext context;
    private final LeaseRenewer renewer;

    // The numbers of the last request that was sent, that was answered, and that was answered or given up.
    private volatile long lastSent;
    private long lastAnswered;
    private volatile long lastSettled;

    private Moment lastSentAt;
    private Moment unansweredSince;
    private long dueAt;
    private boolean hinted;
    private int failures;
    private long beat;
    private volatile boolean skipping;
    private volatile long skipUntil;

    RenewalSchedule(ClientContext context, LeaseRenewer renewer, Moment now) {
        this.context = context;
        this.renewer = renewer;
        this.lastSentAt = now;
        this.unansweredSince = now;
    }

    /** Returns the number of a new request. If it gets no answer, it is repeated after an eighth of the lease. */
    long sent(Moment now, Validity validity) {
        if (!isAwaitingAnswer()) {
            unansweredSince = now;
        }
        if (lastAnswered == lastSent) {
            beat++;
        }
        lastSentAt = now;
        hinted = false;
        dueAt = now.nanos() + leaseNanos(validity) / 8;
        long number = lastSent + 1;
        lastSent = number;
        stopSkipping();
        return number;
    }

    /** Returns false if a later request has been answered already. */
    boolean answered(long number) {
        if (number < lastAnswered) {
            return false;
        }
        lastAnswered = number;
        settle(Math.max(lastSettled, number));
        failures = 0;
        return true;
    }

    /** Returns false if the request had been given up or overtaken already. */
    boolean failed(long number, Moment now, Validity validity) {
        if (number <= lastSettled) {
            return false;
        }
        settle(number);
        dueAt = now.nanos() + Math.min(StoreCalls.retryDelay(++failures), leaseNanos(validity) / 20);
        return true;
    }

    private void settle(long number) {
        lastSettled = number;
        unansweredSince = lastSentAt;
    }

    /** If the store has been silent for a request timeout, gives up the open requests and returns since when. */
    @Nullable
    Moment checkTimeout(Moment now, Validity validity) {
        Moment since = unansweredSince;
        boolean silent = now.since(since) >= context.requestTimeoutNanos();
        return silent && failed(lastSent, now, validity) ? since : null;
    }

    private long leaseNanos(Validity validity) {
        return validity.trust() > 0 ? validity.trust() : context.leaseNanos();
    }

    void renewAfter(Moment from, long nanos) {
        dueAt = from.nanos() + nanos;
        stopSkipping();
    }

    void renewSoon() {
        hinted = true;
        stopSkipping();
    }

    boolean isDue(Moment now) {
        return hinted || now.nanos() - dueAt >= 0;
    }

    /** Lets the renewer skip this claim until its next renewal is due, but for no longer than {@code atMostNanos}. */
    void skipTicks(Moment now, long atMostNanos) {
        skipUntil = now.nanos() + Math.min(dueAt - now.nanos(), Math.min(atMostNanos, LONGEST_SKIP));
        skipping = !isAwaitingAnswer() && !hinted;
    }

    /** May be called outside a step. */
    long skipNanosLeft(Moment now) {
        return skipping ? skipUntil - now.nanos() : 0;
    }

    /** May be called outside a step. */
    void stopSkipping() {
        if (skipping) {
            skipping = false;
            renewer.requestTick();
        }
    }

    /** May be called outside a step. */
    boolean isAwaitingAnswer() {
        return lastSettled < lastSent;
    }

    /** Returns the time since the last request, or zero while one is open, since another would not raise the beat. */
    long quietFor(Moment now) {
        return isAwaitingAnswer() ? 0 : now.since(lastSentAt);
    }

    /** Returns a counter that rises only with a request that follows an answer. See {@link Label.Stall}. */
    long beat() {
        return beat;
    }
}
