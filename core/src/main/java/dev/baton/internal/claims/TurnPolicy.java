package dev.baton.internal.claims;

import dev.baton.internal.runtime.Moment;
import dev.baton.spi.Answer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides how long one client's turns last, and when it keeps a claim for a holder that is about to come back. It learns
 * from the store's round trips and from how soon callers return.
 *
 * <p>Only speed depends on these decisions, and every result is bounded. So threads update the figures without a lock,
 * and a lost update, or a name that takes the slot of another, does no harm.
 */
final class TurnPolicy {
    static final long LONGEST_TURN = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long USUAL_TURN = TimeUnit.MILLISECONDS.toNanos(6);

    /** The time within which all waiting processes should get a turn. */
    private static final long FULL_CYCLE = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long LONGEST_OVERTAKING = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long QUICK_RETURN = TimeUnit.MICROSECONDS.toNanos(75);
    private static final long RUSH_GAP = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long CHEAPEST_HAND_OVER = TimeUnit.MICROSECONDS.toNanos(100);
    private static final long DEAREST_HAND_OVER = TimeUnit.MILLISECONDS.toNanos(5);

    private static final int HISTORY_SLOTS = 256;
    private static final int SCORE_TO_KEEP = 2;
    private static final int MAX_SCORE = 4;

    /** How callers of one contended name have behaved. A quick return adds 1 to the score, and a slow one takes 2. */
    private static final class History {
        final int nameHash;
        long releasedAt;
        boolean awaitingReturn;
        int score;

        History(int nameHash) {
            this.nameHash = nameHash;
        }
    }

    private final @Nullable History[] histories = new History[HISTORY_SLOTS];
    private volatile long roundTrip = DEAREST_HAND_OVER / 2;
    private volatile boolean mayKeepClaims = true;

    /** The estimate falls quickly and rises slowly, because a slow answer is usually an accident. */
    void measuredRoundTrip(long nanos) {
        long estimate = roundTrip;
        long sample = Math.min(nanos, DEAREST_HAND_OVER);
        roundTrip = estimate + (sample - estimate) / (sample < estimate ? 2 : 8);
    }

    /** Returns about how long the lock is unused when it moves to another process: a release, and then a notification. */
    long handOverNanos() {
        return clamp(2 * roundTrip, CHEAPEST_HAND_OVER, DEAREST_HAND_OVER);
    }

    /** A turn is long compared with one hand-over, but gets shorter as more processes wait. */
    long turnNanos(int waiting) {
        if (waiting == Answer.UNKNOWN) {
            return LONGEST_TURN;
        }
        long efficient = clamp(4 * handOverNanos(), USUAL_TURN, LONGEST_TURN);
        return Math.min(efficient, Math.max(FULL_CYCLE / Math.max(1, waiting), handOverNanos()));
    }

    /** Returns how long running threads may overtake the first waiter. All local waiters should fit in one turn. */
    long overtakingNanos(int waiting, int localWaiters) {
        return Math.min(LONGEST_OVERTAKING, turnNanos(waiting) / localWaiters);
    }

    /** Returns the longest gap between callers at which a claim for each of them would be wasteful. */
    long rushGapNanos() {
        return Math.max(RUSH_GAP, handOverNanos());
    }

    /** Notes a release while other processes wait, and returns whether a caller is expected within one hand-over. */
    boolean released(LockSpec spec, Moment now) {
        History history = historyOf(spec);
        if (history == null) {
            history = new History(hash(spec));
            histories[Math.floorMod(history.nameHash, HISTORY_SLOTS)] = history;
        }
        history.releasedAt = now.nanos();
        history.awaitingReturn = true;
        return history.score >= SCORE_TO_KEEP;
    }

    /** The time that a caller has spent waiting for its release does not count as time away. */
    void releaseReturned(LockSpec spec, Moment now) {
        History history = historyOf(spec);
        if (history != null && history.awaitingReturn) {
            history.releasedAt = now.nanos();
        }
    }

    void arrived(LockSpec spec, Moment now) {
        History history = historyOf(spec);
        if (history != null && history.awaitingReturn) {
            history.awaitingReturn = false;
            // Some claims are kept in vain, so keeping pays only for returns that are much quicker than a hand-over.
            boolean quick = now.nanos() - history.releasedAt <= Math.max(QUICK_RETURN, handOverNanos() / 4);
            history.score = (int) clamp(history.score + (quick ? 1 : -2), 0, MAX_SCORE);
        }
    }

    boolean mayKeepClaims() {
        return mayKeepClaims;
    }

    void stopKeepingClaims() {
        mayKeepClaims = false;
    }

    private @Nullable History historyOf(LockSpec spec) {
        History history = histories[Math.floorMod(hash(spec), HISTORY_SLOTS)];
        return history != null && history.nameHash == hash(spec) ? history : null;
    }

    private static int hash(LockSpec spec) {
        return 31 * spec.name().hashCode() + spec.weight();
    }

    private static long clamp(long value, long least, long most) {
        return Math.max(least, Math.min(most, value));
    }
}
