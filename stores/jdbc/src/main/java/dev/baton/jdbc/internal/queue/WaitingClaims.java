package dev.baton.jdbc.internal.queue;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.jdbc.internal.sql.Key;
import dev.baton.support.PollInterval;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This client's waiting claims, and when to poll for them. Only the first of each name counts, since it is granted first.
 *
 * <p>A waiter sleeps through most of the time that the claims ahead of it are expected to take. So the polls for one
 * hand-over grow only with the logarithm of the number of clients.
 */
final class WaitingClaims {
    /** The longest interval. It applies while LISTEN works, and far back in a long queue. */
    private static final long FALLBACK_NANOS = MILLISECONDS.toNanos(1000);

    /** A waiter starts to listen when the current turn has lasted this long for each turn that is ahead of it. */
    private static final long SLOW_TURN_NANOS = MILLISECONDS.toNanos(100);

    /** A waiter that is next polls only for its grant, and reads its queue again after this time. */
    private static final long REREAD_NANOS = MILLISECONDS.toNanos(25);

    /** A client that waits for more names than this polls at a fixed rate, and does not work out each name's interval. */
    private static final int MAX_PREDICTED_NAMES = 64;

    private static final long FIXED_NANOS = MILLISECONDS.toNanos(10);
    private static final long SHORTEST_HAND_OVER = MICROSECONDS.toNanos(100);
    private static final long USUAL_HAND_OVER = MILLISECONDS.toNanos(1);
    private static final long LONGEST_HAND_OVER = MILLISECONDS.toNanos(5);

    /** The first waiting claim of a name, and where it was last seen. */
    record Waiter(Key key, String claimId, long place, Position position, long readAt) {}

    private final PollInterval pollInterval;
    private final Map<String, ClaimRow> byId = new HashMap<>();
    private final Map<Key, TreeMap<Long, String>> idsByPlace = new HashMap<>();

    /** The waiter whose position was read longest ago comes first. */
    private final Map<Key, Waiter> firstWaiters = new LinkedHashMap<>();

    /** The mean time from one grant to the next. With short holds, that is far more than this client's own turns show. */
    private long handOverNanos = USUAL_HAND_OVER;

    WaitingClaims(PollInterval pollInterval) {
        this.pollInterval = pollInterval;
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }

    boolean contains(String claimId) {
        return byId.containsKey(claimId);
    }

    /** Adds a claim or notes where it is now, and returns the first waiter of its name. */
    Waiter put(ClaimRow row, Supplier<Position> position) {
        byId.put(row.id(), row);
        idsByPlace.computeIfAbsent(row.key(), key -> new TreeMap<>()).put(row.place(), row.id());
        Waiter first = firstWaiters.get(row.key());
        return first != null && first.place() < row.place()
                ? first
                : setFirst(row.key(), row.id(), row.place(), position.get());
    }

    /** Notes what a poll has found, and learns from it how fast queues move. */
    void moved(Waiter waiter, Position position) {
        Waiter moved = setFirst(waiter.key(), waiter.claimId(), waiter.place(), position);
        if (waiter.position().isExact() && waiter.position().turns() > 1) {
            int turns = Math.max(0, waiter.position().turns() - position.turns());
            // The old value counts as four turns. One stall must not make all waiters oversleep, so its time is capped.
            long elapsed = Math.min(moved.readAt() - waiter.readAt(), 2 * handOverNanos * Math.max(1, turns));
            long mean = (4 * handOverNanos + elapsed) / (4 + turns);
            handOverNanos = Math.max(SHORTEST_HAND_OVER, Math.min(LONGEST_HAND_OVER, mean));
        }
    }

    private Waiter setFirst(Key key, String claimId, long place, Position position) {
        Waiter first = new Waiter(key, claimId, place, position, System.nanoTime());
        firstWaiters.remove(key);
        firstWaiters.put(key, first);
        return first;
    }

    /** Removes a claim, and tells whether it was waiting. */
    boolean remove(String claimId) {
        ClaimRow row = byId.remove(claimId);
        TreeMap<Long, String> ids = row == null ? null : idsByPlace.get(row.key());
        if (row == null || ids == null) {
            return false;
        }
        ids.remove(row.place());
        if (ids.isEmpty()) {
            idsByPlace.remove(row.key());
            firstWaiters.remove(row.key());
        } else if (ids.firstKey() > row.place()) {
            long front = Objects.requireNonNull(firstWaiters.get(row.key()))
                    .position()
                    .front();
            setFirst(row.key(), ids.firstEntry().getValue(), ids.firstKey(), Position.unread(front));
        }
        return true;
    }

    /**
     * Returns the waiter whose position was read longest ago. Reading would tell little to a waiter that is still far
     * back, or that has just been found to be next, so those are passed over.
     */
    @Nullable
    Waiter mostOutdated(long now) {
        return firstWaiters.values().stream()
                .filter(waiter -> leastWait(waiter, now) < PollInterval.LONGEST_NANOS / 2)
                .filter(waiter -> waiter.position().turns() > 1 || now - waiter.readAt() > REREAD_NANOS)
                .findFirst()
                .orElse(null);
    }

    /** Each notification wakes every listener of the database, so the waiters of a fast queue must not all listen. */
    boolean shouldListen(long now) {
        return firstWaiters.size() > MAX_PREDICTED_NAMES
                || firstWaiters.values().stream()
                        .anyMatch(waiter -> waiter.position().turnAgeNanos() + now - waiter.readAt()
                                > waiter.position().turns() * SLOW_TURN_NANOS);
    }

    /** Returns the nanoseconds until the next poll. */
    long interval(long now, boolean isListening) {
        if (firstWaiters.size() > MAX_PREDICTED_NAMES) {
            return isListening ? FALLBACK_NANOS : FIXED_NANOS;
        }
        long shortest = FALLBACK_NANOS;
        for (Waiter waiter : firstWaiters.values()) {
            shortest = Math.min(shortest, interval(waiter, now, isListening));
        }
        return shortest;
    }

    /** PostgreSQL's driver holds each notification back for over a millisecond, so in a fast queue a poll comes sooner. */
    long interval(Waiter waiter, long now, boolean isListening) {
        Position position = waiter.position();
        long age = now - waiter.readAt();
        if (isListening && !pollInterval.isQueueFast(position.turns(), position.turnAgeNanos(), age)) {
            return FALLBACK_NANOS;
        }
        return Math.max(
                pollInterval.nanos(position.turns(), position.turnAgeNanos(), age),
                Math.min(FALLBACK_NANOS, leastWait(waiter, now)));
    }

    /** Returns how much longer the waiter is unlikely to be next. */
    private long leastWait(Waiter waiter, long now) {
        long perTurn = Math.max(handOverNanos * 2 / 3, waiter.position().isExact() ? 0 : USUAL_HAND_OVER);
        return (waiter.position().turns() - 1) * perTurn - (now - waiter.readAt());
    }
}
