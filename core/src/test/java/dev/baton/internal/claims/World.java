package dev.baton.internal.claims;

import java.time.Duration;
import java.time.Instant;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** A clock that moves only when it is told to, one thread, and a store that runs on both. */
final class World {
    private static final long START_MILLIS =
            Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

    private static final class Event extends CompletableFuture<Void> implements Comparable<Event> {
        final long at;
        final long order;
        Runnable task;

        Event(long at, long order, Runnable task) {
            this.at = at;
            this.order = order;
            this.task = task;
        }

        @Override
        public boolean cancel(boolean interrupt) {
            task = null;
            return true;
        }

        @Override
        public int compareTo(Event other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(order, other.order);
        }
    }

    final SplittableRandom random;
    final SimulatedStore store = new SimulatedStore(this);
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private long nanos;
    private long order;

    World() {
        this(0);
    }

    World(long seed) {
        random = new SplittableRandom(seed);
    }

    long nanos() {
        return nanos;
    }

    long wallMillis() {
        return START_MILLIS + nanos / 1_000_000;
    }

    Future<?> after(long delayNanos, Runnable task) {
        Event event = new Event(nanos + Math.max(0, delayNanos), order++, task);
        events.add(event);
        return event;
    }

    void pass(Duration time) {
        long end = nanos + time.toNanos();
        while (!events.isEmpty() && events.peek().at <= end) {
            Event event = events.poll();
            nanos = event.at;
            if (event.task != null) {
                event.task.run();
            }
        }
        nanos = end;
    }

    long eventsScheduled() {
        return order;
    }

    boolean isIdle() {
        return events.stream().allMatch(event -> event.task == null);
    }
}
