package dev.baton.support;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import org.jspecify.annotations.Nullable;

/**
 * Decides when a waiter should poll a store that sends no notifications. It learns how long this client holds a grant,
 * and expects the same of others. A waiter far back in the queue sleeps through most of the turns ahead of it. Only the
 * next one polls often, when the current turn is near its end. So a hand-over is noticed quickly, and it costs about as
 * many polls in a long queue as in a short one. Any thread may call this class.
 */
public final class PollInterval {
    /** No waiter sleeps longer than this. */
    public static final long LONGEST_NANOS = MILLISECONDS.toNanos(250);

    private static final long LONGEST_WHEN_NEXT = MILLISECONDS.toNanos(50);
    private static final long SHORTEST = MICROSECONDS.toNanos(150);
    private static final long FIRST_GUESS = MILLISECONDS.toNanos(4);
    /** A waiter never relies on a turn being longer than this. That limits the delay when the queue speeds up. */
    private static final long LONGEST_EXPECTED_TURN = MILLISECONDS.toNanos(25);

    private @Nullable String grantedClaim;
    private long grantedAt;
    /** The median of the last three turns, so that one odd turn changes nothing. The first turn counts at once. */
    private long turn = FIRST_GUESS;

    private long lastTurn = 0;
    private long turnBeforeLast = LONGEST_EXPECTED_TURN;

    /** Starts with a guess of the length of a turn. */
    public PollInterval() {}

    /** Notes that a claim which had to wait is now granted. */
    public synchronized void granted(String claimId) {
        if (!claimId.equals(grantedClaim)) {
            grantedClaim = claimId;
            grantedAt = System.nanoTime();
        }
    }

    /**
     * Notes that a claim is released. Only this client's own turns are measured. The turns of others include the time by
     * which they polled late, so waiters would teach each other to sleep too long.
     */
    public synchronized void released(String claimId) {
        if (claimId.equals(grantedClaim)) {
            grantedClaim = null;
            long held = System.nanoTime() - grantedAt;
            turn = Math.max(Math.min(lastTurn, turnBeforeLast), Math.min(Math.max(lastTurn, turnBeforeLast), held));
            turnBeforeLast = lastTurn;
            lastTurn = held;
        }
    }

    /** Tells whether turns are short and the queue moves as expected. The arguments are those of {@link #nanos}. */
    public synchronized boolean isQueueFast(int turnsAhead, long turnAge, long readingAge) {
        return turn <= LONGEST_EXPECTED_TURN && turnAge + readingAge < turnsAhead * turn + 2 * FIRST_GUESS;
    }

    /**
     * Returns the nanoseconds until a waiter's next poll.
     *
     * @param turnsAhead how many holders, or groups of holders that fit together, come first; 1 for the next waiter
     * @param turnAge how many nanoseconds the current turn had lasted when the queue was read
     * @param readingAge how many nanoseconds ago the queue was read
     */
    public synchronized long nanos(int turnsAhead, long turnAge, long readingAge) {
        long untilNext = (turnsAhead - 1) * Math.min(turn, LONGEST_EXPECTED_TURN) - readingAge;
        long elapsed = turnAge + readingAge;
        long untilGrant = turnsAhead * turn - elapsed;
        long predicted = Math.max(untilGrant > 0 ? untilGrant * 2 / 3 : -untilGrant / 8, turn / 40);
        // Even if the prediction is wrong, the next waiter is late by no more than the current turn has lasted.
        long whenNext = Math.min(Math.min(predicted, Math.max(FIRST_GUESS, elapsed)), LONGEST_WHEN_NEXT);
        return Math.max(SHORTEST, Math.min(LONGEST_NANOS, Math.max(whenNext, untilNext * 9 / 10)));
    }

    /**
     * Returns the nanoseconds until the next poll of watched cells. It grows with the time that the last poll took, so
     * that most of a connection's time is left for requests.
     */
    public static long forCells(long lastPollNanos) {
        return Math.max(LONGEST_WHEN_NEXT, Math.min(20 * LONGEST_WHEN_NEXT, 4 * lastPollNanos));
    }
}
