package dev.baton.support;

import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Repeats a task for as long as there is work, so that an idle client sleeps. No failure of the task ends it. */
public final class PeriodicTask implements AutoCloseable {
    private static final long WAIT_FOR_MEMORY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** Runs a task once, after a delay. */
    @FunctionalInterface
    public interface Timer {
        /** Schedules the task, or throws {@link RejectedExecutionException} if the timer has been stopped. */
        void schedule(long delayNanos, Runnable task);

        /** Returns a timer that runs its tasks on this executor. */
        static Timer on(ScheduledExecutorService executor) {
            return (delayNanos, task) -> executor.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
        }
    }

    private final Timer timer;
    private final BooleanSupplier hasWork;
    private final LongSupplier delayNanos;
    private final Runnable task;
    private final Runnable tick = this::tick;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private volatile boolean closed;

    /**
     * Makes a task that waits for {@link #start}.
     *
     * @param hasWork is asked after each run whether another one is needed
     * @param delayNanos is asked before each run how long to wait for it
     */
    public PeriodicTask(Timer timer, BooleanSupplier hasWork, LongSupplier delayNanos, Runnable task) {
        this.timer = timer;
        this.hasWork = hasWork;
        this.delayNanos = delayNanos;
        this.task = task;
    }

    /** Starts a task that runs with a fixed delay until it is closed or its timer stops. */
    public static PeriodicTask every(Duration delay, Timer timer, Runnable task) {
        PeriodicTask periodic = new PeriodicTask(timer, () -> true, delay::toNanos, task);
        periodic.start();
        return periodic;
    }

    /** Schedules a run, unless one is scheduled already. Call it after adding work. */
    public void start() {
        if (closed || scheduled.get() || !scheduled.compareAndSet(false, true)) {
            return;
        }
        try {
            timer.schedule(delayNanos.getAsLong(), tick);
        } catch (RejectedExecutionException timerStopped) {
            closed = true;
        } catch (RuntimeException | Error e) {
            scheduled.set(false);
            throw e;
        }
    }

    private void tick() {
        if (!closed) {
            Effects.runSafely(task);
        }
        scheduled.set(false);
        // Scheduling needs memory. If this gave up while the heap is full, nobody would start the task again.
        while (!tryToScheduleNext()) {
            LockSupport.parkNanos(WAIT_FOR_MEMORY_NANOS);
        }
    }

    private boolean tryToScheduleNext() {
        try {
            if (hasWork.getAsBoolean()) {
                start();
            }
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    /** Prevents further runs. A run that has begun goes on to its end. */
    @Override
    public void close() {
        closed = true;
    }
}
