package dev.baton.internal.runtime;

import dev.baton.StoreException;
import dev.baton.StoreUnavailableException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Starting and awaiting futures, the way the engine needs it. */
public final class Futures {
    public static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

    private Futures() {}

    /** A store that throws must not break the step that happened to call it. */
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

    /** As {@link #await}, but an interrupt neither ends the wait nor is lost. */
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
