package dev.baton.internal.async;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;

/** Runs the steps of an asynchronous chain on the thread of a blocking caller. */
public final class CallerExecutor implements Executor {
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    /** Runs tasks until the chain has ended. An interrupt is reported to {@code onInterrupt}, and its flag stays set. */
    public void runUntilDone(CompletableFuture<?> chain, Runnable onInterrupt) {
        chain.whenComplete((value, error) -> tasks.add(() -> {}));
        while (!chain.isDone()) {
            next(onInterrupt).run();
        }
    }

    private Runnable next(Runnable onInterrupt) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return tasks.take();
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
