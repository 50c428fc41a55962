package dev.baton.internal.claims;

import dev.baton.internal.runtime.Moment;
import java.util.concurrent.TimeUnit;

/**
 * How long one answer of the store protects a claim: for {@code trust} nanoseconds from the moment at which the request
 * was sent. Since it counts from the request and not from the answer, a delay on the way does no harm.
 */
record Validity(Moment sentAt, long trust) {
    private static final long LEAST_USEFUL = TimeUnit.MILLISECONDS.toNanos(100);

    static Validity none(Moment now) {
        return new Validity(now, 0);
    }

    /** The last tenth is a margin. It covers clock drift, and lets a holder be told before a successor can enter. */
    long left(Moment now) {
        return trust - trust / 10 - now.atMostSince(sentAt);
    }

    /** Tells whether a hold that starts now has time for a renewal. */
    boolean hasEnoughTime(Moment now) {
        return left(now) >= Math.max(trust / 3, LEAST_USEFUL);
    }

    boolean hasRunOut(Moment now) {
        return now.since(sentAt) >= trust;
    }

    /** With a renewal after each quarter, a hold survives any outage that is shorter than half of its lease. */
    long renewalInterval() {
        return trust / 4;
    }

    Validity orLater(Validity other) {
        return other.left(other.sentAt) >= left(other.sentAt) ? other : this;
    }
}
