package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.sql.Key;
import dev.baton.support.PollInterval;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** This client's waiting claims. Only the first of each name decides when to poll, since it is granted first. */
final class WaitingClaims {
    /** While LISTEN works, polling is only a fallback. */
    private static final long FALLBACK_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** A client that waits for more names than this polls at a fixed rate, and does not work out each name's interval. */
    private static final int MAX_PREDICTED_NAMES = 64;

    private static final long FIXED_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** The claim at a place in a name's queue. */
    record Waiter(Key key, long place) {}

    private static final class Name {
        final TreeSet<Long> places = new TreeSet<>();
        Position position = new Position(1, 0, 0);
        long readAt;
    }

    private final NotificationListener notifications;
    private final PollInterval pollInterval;
    private final Map<String, Waiter> byId = new HashMap<>();
    /** The name whose position was read longest ago comes first. */
    private final Map<Key, Name> names = new LinkedHashMap<>();

    WaitingClaims(NotificationListener notifications, PollInterval pollInterval) {
        this.notifications = notifications;
        this.pollInterval = pollInterval;
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }

    boolean contains(String claimId) {
        return byId.containsKey(claimId);
    }

    void clear() {
        byId.clear();
        names.clear();
    }

    /** Adds a claim or notes where it is now, and returns the nanoseconds until its name should be polled. */
    long put(ClaimRow row, Supplier<Position> position) {
        byId.put(row.id(), new Waiter(row.key(), row.place()));
        Name name = names.computeIfAbsent(row.key(), key -> new Name());
        name.places.add(row.place());
        if (name.places.first() == row.place()) {
            update(row.key(), position.get());
        }
        return interval(name, System.nanoTime());
    }

    /** Notes the position of a name's first claim, if it still has one. */
    void update(Key key, Position position) {
        Name name = names.remove(key);
        if (name != null) {
            name.position = position;
            name.readAt = System.nanoTime();
            names.put(key, name);
        }
    }

    /** Removes a claim, and tells whether it was waiting. */
    boolean remove(String claimId) {
        Waiter waiter = byId.remove(claimId);
        if (waiter != null) {
            names.computeIfPresent(waiter.key(), (key, name) -> {
                name.places.remove(waiter.place());
                return name.places.isEmpty() ? null : name;
            });
        }
        return waiter != null;
    }

    /** Returns the first claim of the name whose position was read longest ago. */
    Optional<Waiter> mostOutdated() {
        return names.entrySet().stream()
                .findFirst()
                .map(name -> new Waiter(name.getKey(), name.getValue().places.first()));
    }

    /** Returns the nanoseconds until the next poll. */
    long interval(long now) {
        if (names.size() > MAX_PREDICTED_NAMES) {
            return notifications.isListening() ? FALLBACK_NANOS : FIXED_NANOS;
        }
        long shortest = notifications.isListening() ? FALLBACK_NANOS : PollInterval.LONGEST_NANOS;
        for (Name name : names.values()) {
            shortest = Math.min(shortest, interval(name, now));
        }
        return shortest;
    }

    /** PostgreSQL's driver holds each notification back for over a millisecond, so in a fast queue a poll comes sooner. */
    private long interval(Name name, long now) {
        Position position = name.position;
        long age = now - name.readAt;
        if (notifications.isListening() && !pollInterval.isQueueFast(position.turns(), position.turnAgeNanos(), age)) {
            return FALLBACK_NANOS;
        }
        return Math.max(
                pollInterval.nanos(position.turns(), position.turnAgeNanos(), age),
                Math.min(PollInterval.LONGEST_NANOS, position.leastWaitNanos() - age));
    }
}
