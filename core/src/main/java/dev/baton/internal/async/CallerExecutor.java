package dev.baton.internal.async;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs the steps of an asynchronous chain on the thread of a blocking caller. */
public final class CallerExecutor implements Executor {
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    /**
     * Runs tasks until the chain has ended. An interrupt is reported to {@code onInterrupt}, and its flag stays set.
     *
     * @param isStalled tells whether the chain's next step is overdue. One yes is not enough, because the whole process may
     *     have been paused
     * @return false if the chain has stalled
     */
    public boolean runUntilDone(CompletableFuture<?> chain, BooleanSupplier isStalled, Runnable onInterrupt) {
        chain.whenComplete((value, error) -> tasks.add(() -> {}));
        while (!chain.isDone()) {
            boolean wasStalled = isStalled.getAsBoolean();
            Runnable task = poll(onInterrupt);
            if (task != null) {
                task.run();
            } else if (wasStalled && isStalled.getAsBoolean()) {
                return chain.isDone();
            }
        }
        return true;
    }

    private @Nullable Runnable poll(Runnable onInterrupt) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return tasks.poll(1, TimeUnit.SECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                    onInterrupt.run();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
