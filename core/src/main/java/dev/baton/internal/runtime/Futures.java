package dev.baton.internal.runtime;

import dev.baton.StoreException;
import dev.baton.StoreUnavailableException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Helpers that start, combine and await futures. */
public final class Futures {
    public static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

    private Futures() {}

    /** Returns a future that completes when both have. It allocates nothing if one is done. */
    public static CompletableFuture<?> both(CompletableFuture<?> first, CompletableFuture<?> second) {
        if (first.isDone() || second.isDone()) {
            return first.isDone() ? second : first;
        }
        return CompletableFuture.allOf(first, second);
    }

    /** Hands a task to the executor, once, when the future completes or the time is up. */
    public static void runWhenDone(
            Scheduler scheduler, Executor executor, CompletableFuture<?> future, long nanos, Runnable task) {
        AtomicBoolean started = new AtomicBoolean();
        Runnable once = () -> {
            if (started.compareAndSet(false, true)) {
                executor.execute(task);
            }
        };
        Future<?> timeout = scheduler.schedule(nanos, once);
        future.whenComplete((value, error) -> {
            once.run();
            timeout.cancel(false);
        });
    }

    /** Starts a store operation. If the store throws, the future fails instead. */
    public static <T> CompletableFuture<T> start(Supplier<CompletableFuture<T>> operation) {
        try {
            return operation.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Returns the exception that made a stage fail, without the wrapper that a dependent stage adds. */
    public static Throwable unwrap(Throwable error) {
        return error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    }

    public static StoreException storeFailure(Throwable error) {
        Throwable cause = unwrap(error);
        return cause instanceof StoreException known
                ? known
                : new StoreUnavailableException("The store failed: " + cause, cause);
    }

    /** Returns whether the future completed, in any way, within the time. */
    public static boolean await(CompletableFuture<?> future, long nanos) throws InterruptedException {
        if (nanos <= 0) {
            return future.isDone();
        }
        try {
            future.get(nanos, TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | CancellationException | TimeoutException e) {
            return future.isDone();
        }
    }

    /** Works as {@link #await}, but an interrupt does not end the wait. The interrupt flag is kept. */
    public static boolean awaitUninterruptibly(CompletableFuture<?> future, long nanos) {
        boolean interrupted = false;
        long deadline = System.nanoTime() + nanos;
        try {
            for (long left = nanos; ; left = deadline - System.nanoTime()) {
                try {
                    return await(future, left);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
