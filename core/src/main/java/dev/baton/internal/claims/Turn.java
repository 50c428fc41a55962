package dev.baton.internal.claims;

import dev.baton.internal.codec.Label;
import dev.baton.internal.runtime.Moment;
import dev.baton.spi.Answer;
import org.jspecify.annotations.Nullable;

/**
 * The time during which a client passes one granted claim among its own callers, with no request to the store. When the
 * turn is over, the claim is released and other processes come first.
 */
final class Turn {
    private final TurnPolicy policy;
    private @Nullable Moment start;
    private int tokens;

    /** How many claims wait behind this one in the store, and when that was known to be so. */
    private int waiting = Answer.UNKNOWN;

    private Moment countedAt;
    private boolean mayBeFollowed;

    Turn(TurnPolicy policy, Moment now) {
        this.policy = policy;
        this.countedAt = now;
    }

    void counted(int waitingBehind, Moment at) {
        waiting = waitingBehind;
        countedAt = at;
        mayBeFollowed &= !hasBegun();
    }

    /** Notes that the claim has to wait for another. */
    void queued() {
        mayBeFollowed = true;
    }

    boolean hasBegun() {
        return start != null;
    }

    boolean isCounted() {
        return waiting != Answer.UNKNOWN;
    }

    boolean othersWait() {
        return waiting > 0;
    }

    /** The grant may have come without a count, or just before the previous holder queued again. */
    boolean othersMayWait() {
        return othersWait() || mayBeFollowed;
    }

    /**
     * A turn does not end while a recent answer says that nobody waits, unless it runs out of tokens. A short turn goes on
     * for the callers that were waiting before it began, since they would otherwise wait for every other process twice.
     */
    boolean isOver(Moment now, WaiterList waiters) {
        if (start == null) {
            return false;
        }
        boolean nobodyWaits = waiting == 0 && now.since(countedAt) < TurnPolicy.LONGEST_TURN;
        boolean earlyCallerLeft = !waiters.isEmpty() && start.since(waiters.first().start) > 0;
        long length = earlyCallerLeft ? TurnPolicy.LONGEST_TURN : policy.turnNanos(waiting);
        return tokens == Label.TOKENS_PER_GRANT || (!nobodyWaits && now.since(start) >= length);
    }

    /** Tells whether to ask the store now if it is still true that nobody waits, so that the turn can go on. */
    boolean needsRecount(Moment now) {
        return waiting == 0
                && now.since(countedAt) >= TurnPolicy.LONGEST_TURN / 2
                && (start == null || now.nanos() != start.nanos());
    }

    long overtakingNanos(int localWaiters) {
        return hasBegun() ? policy.overtakingNanos(waiting, localWaiters) : 0;
    }

    /** Returns how often the claim has been passed on. */
    int pass() {
        return Math.max(0, tokens - 1);
    }

    /** Admits one more holder. Readers that share the claim also share its first token. */
    long nextToken(long grant, boolean shared, Moment now) {
        start = start == null ? now : start;
        return grant * Label.TOKENS_PER_GRANT + (shared ? 0 : tokens++);
    }
}
