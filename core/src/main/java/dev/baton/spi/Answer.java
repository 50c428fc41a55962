package dev.baton.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The state of a claim, as reported by {@link Store#claim} or {@link Store#renew}.
 *
 * <p>Some answers carry a <b>trust</b> time, which counts from the moment at which the operation was <em>called</em>. The
 * store promises that during this time the claim keeps its place, or at least that nothing which conflicts with it is
 * granted. The trust is at most the lease, and it is zero if the answer confirms nothing. The engine takes off a tenth as
 * a margin, and renews after a quarter.
 */
public sealed interface Answer {

    /** Stands for a number of waiting claims that the store does not know. */
    int UNKNOWN = -1;

    /**
     * The claim is granted.
     *
     * @param grant positive, below 2<sup>53</sup>, the same in every answer about this claim, and greater than that of
     *     every earlier conflicting grant of the name, through clean-up, restart and failover
     * @param waiting how many claims wait behind this one, or {@link #UNKNOWN}. It is a hint for the length of a turn,
     *     so a store may stop counting at 64
     */
    record Granted(long grant, Duration trust, int waiting) implements Answer {
        /** Creates the answer of a store that does not count the waiting claims. */
        public Granted(long grant, Duration trust) {
            this(grant, trust, UNKNOWN);
        }
    }

    /**
     * The claim is queued behind others.
     *
     * @param recheck when to ask again if no notification comes. That is when the claim that blocks this one may
     *     expire, or sooner if this one is next or notifications are not working
     * @param term names the incarnation of the store that answered; constant for a store that never forgets. A {@link
     *     StoreListener#granted} from another term is not believed
     * @param holder the label of a granted claim, if one is at hand
     */
    record Waiting(
            Duration trust,
            Duration recheck,
            String term,
            @Nullable String holder) implements Answer {}

    /**
     * The store may not grant anything yet, for the stated reason. The claim is queued, if it was to be.
     *
     * @param recheck when to ask again
     * @param remaining the least time until the store grants again
     */
    record Paused(Duration recheck, Duration remaining, String reason) implements Answer {}

    /**
     * Others have the name, and the claim was not stored. A store without queues gives this answer to every claim that it cannot grant.
     *
     * @param backOff when a caller that is still waiting should make a new claim
     */
    record Busy(Duration backOff, @Nullable String holder) implements Answer {}

    /** The name's live claims have this other capacity, and the claim was not stored. */
    record Mismatch(int capacity) implements Answer {}

    /** The claim has expired, was released or forgotten, or never arrived. */
    record Gone() implements Answer {}

    /** The claim was revoked, and is no longer extended. */
    record Revoked() implements Answer {}
}
