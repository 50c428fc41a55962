package dev.baton.internal.engine;

import dev.baton.internal.runtime.Moment;
import java.util.concurrent.TimeUnit;

/**
 * What one answer of the store is worth: the claim is safe for {@code trust} nanoseconds from the moment at which the
 * question was asked. Counting from the question, not the answer, makes any delay on the way harmless.
 */
record Validity(Moment asked, long trust) {
    private static final long LEAST_USEFUL = TimeUnit.MILLISECONDS.toNanos(100);

    static Validity none(Moment now) {
        return new Validity(now, 0);
    }

    /** The last tenth is held back: it covers clock drift, and lets a holder be told before a successor can enter. */
    long left(Moment now) {
        return trust - trust / 10 - now.atMostSince(asked);
    }

    /** Tells whether enough is left to start a hold, which then has time for a renewal. */
    boolean isAmple(Moment now) {
        return left(now) >= Math.max(trust / 3, LEAST_USEFUL);
    }

    boolean hasRunOut(Moment now) {
        return now.since(asked) >= trust;
    }

    /** At a quarter, a hold outlasts any outage that is shorter than half of its lease. */
    long renewalInterval() {
        return trust / 4;
    }

    Validity orLater(Validity other) {
        return other.left(other.asked) >= left(other.asked) ? other : this;
    }
}
