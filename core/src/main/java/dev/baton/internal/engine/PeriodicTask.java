package dev.baton.internal.engine;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Repeats a task on the timer for as long as there is work, so that an idle client sleeps. */
final class PeriodicTask {
    private final LockEngine engine;
    private final BooleanSupplier hasWork;
    private final LongSupplier pauseNanos;
    private final Runnable task;
    private final AtomicBoolean running = new AtomicBoolean();

    PeriodicTask(LockEngine engine, BooleanSupplier hasWork, LongSupplier pauseNanos, Runnable task) {
        this.engine = engine;
        this.hasWork = hasWork;
        this.pauseNanos = pauseNanos;
        this.task = task;
    }

    /** Call this after adding work. While rounds are running it costs one read. */
    void start() {
        if (!running.get() && running.compareAndSet(false, true)) {
            engine.scheduler.schedule(pauseNanos.getAsLong(), this::run);
        }
    }

    private void run() {
        try {
            task.run();
        } finally {
            running.set(false);
            if (hasWork.getAsBoolean()) {
                start();
            }
        }
    }
}
