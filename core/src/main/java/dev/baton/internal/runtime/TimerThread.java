package dev.baton.internal.runtime;

import dev.baton.support.AsyncLogger;
import dev.baton.support.Threads;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Runs delayed tasks on one thread that survives any failure. The JDK's scheduled executor does not: its thread dies if
 * it runs out of memory while it waits, and no other thread can be created at that moment.
 */
final class TimerThread {
    private static final Logger LOG = AsyncLogger.of(TimerThread.class);

    private final long origin = System.nanoTime();
    private final AtomicLong sequence = new AtomicLong();

    /** A concurrent skip list would lose tasks on a full heap, because it needs memory in the middle of a removal. */
    private final NavigableMap<Task, Runnable> tasks = Collections.synchronizedNavigableMap(new TreeMap<>());

    private final Thread thread = Threads.daemons("timer").newThread(this::run);

    /** A task that is due before this time must wake the thread. */
    private volatile long sleepsUntil;

    private volatile boolean closed;
    private @Nullable Runnable outOfMemory;

    TimerThread() {
        thread.start();
    }

    Future<?> schedule(long delayNanos, Runnable action) {
        Task task = new Task(elapsed() + Math.max(0, delayNanos), sequence.incrementAndGet());
        if (!closed) {
            tasks.put(task, action);
        }
        if (task.dueAt < sleepsUntil) {
            LockSupport.unpark(thread);
        }
        return task;
    }

    void close() {
        closed = true;
        tasks.clear();
        LockSupport.unpark(thread);
    }

    private long elapsed() {
        return System.nanoTime() - origin;
    }

    private void run() {
        while (!closed) {
            try {
                runNextOrSleep();
            } catch (Throwable heapIsFull) {
                LowMemory.pause();
            }
        }
    }

    private void runNextOrSleep() {
        if (outOfMemory != null) {
            schedule(LowMemory.PAUSE_NANOS, outOfMemory);
            outOfMemory = null;
        }
        sleepsUntil = Long.MAX_VALUE;
        Map.Entry<Task, Runnable> next = tasks.firstEntry();
        long dueAt = next == null ? Long.MAX_VALUE : next.getKey().dueAt;
        sleepsUntil = dueAt;
        if (next == null || dueAt > elapsed()) {
            Thread.interrupted(); // An interrupt would otherwise end every sleep at once.
            LockSupport.parkNanos(this, dueAt - elapsed());
        } else if (tasks.remove(next.getKey()) != null) {
            try {
                next.getValue().run();
            } catch (OutOfMemoryError e) {
                outOfMemory = next.getValue();
            } catch (Throwable failure) {
                LOG.error("A timer task inside Baton failed. Baton goes on with its other work.", failure);
            }
        }
    }

    /** A place in the timer's queue. As a future it serves only to cancel the task. */
    private final class Task extends FutureTask<@Nullable Void> implements Comparable<Task> {
        final long dueAt;
        final long number;

        Task(long dueAt, long number) {
            super(() -> null);
            this.dueAt = dueAt;
            this.number = number;
        }

        @Override
        protected void done() {
            tasks.remove(this);
        }

        @Override
        public int compareTo(Task other) {
            return dueAt != other.dueAt ? Long.compare(dueAt, other.dueAt) : Long.compare(number, other.number);
        }
    }
}
