package dev.baton.internal.engine;

import dev.baton.internal.memory.MemoryServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A clock that moves only when told to, one thread, and an in-memory store that runs on both. */
final class World {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private record Event(long at, long order, Runnable task, Future<?> handle) {}

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private long nanos;
    private long order;

    /** How far the store's clock is behind. */
    Duration storeLag = Duration.ZERO;

    final MemoryServer server = new MemoryServer(() -> instant().minus(storeLag));

    /** Runs after every event. */
    Runnable invariant = () -> {};

    long nanos() {
        return nanos;
    }

    Instant instant() {
        return START.plusNanos(nanos);
    }

    Future<?> after(long delayNanos, Runnable task) {
        FutureTask<Void> handle = new FutureTask<>(() -> null);
        events.add(new Event(nanos + Math.max(0, delayNanos), order++, task, handle));
        return handle;
    }

    void pass(Duration time) {
        long end = nanos + time.toNanos();
        while (!events.isEmpty() && events.peek().at() <= end) {
            Event event = events.poll();
            nanos = event.at();
            if (!event.handle().isCancelled()) {
                event.task().run();
                invariant.run();
            }
        }
        nanos = end;
    }

    boolean isIdle() {
        return events.stream().allMatch(event -> event.handle().isCancelled());
    }
}
