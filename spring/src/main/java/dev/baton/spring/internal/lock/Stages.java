package dev.baton.spring.internal.lock;

import dev.baton.Hold;
import dev.baton.support.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Takes and ends the hold of a method whose work goes on after it has returned. */
final class Stages {
    /** A release waits for the store, and a stage may complete on an event loop, which must not block. */
    private static final Executor RELEASES = Executors.newCachedThreadPool(Threads.daemons("release"));

    private Stages() {}

    static Hold await(CompletableFuture<Hold> claim) throws InterruptedException {
        try {
            return claim.get();
        } catch (InterruptedException interrupt) {
            claim.cancel(false);
            claim.thenAccept(Hold::close); // The grant may have come first.
            throw interrupt;
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : new CompletionException(failure);
        }
    }

    /**
     * Returns a future that completes after the release. Cancelling it leaves the hold alone, because that does not stop
     * the work.
     */
    static CompletableFuture<@Nullable Object> releaseWhenComplete(CompletionStage<?> work, Runnable release) {
        CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();
        Thread caller = Thread.currentThread();
        work.whenComplete((value, failure) -> {
            Executor executor = Thread.currentThread().equals(caller) ? Runnable::run : RELEASES;
            executor.execute(() -> finish(outcome, value, failure, release));
        });
        return outcome;
    }

    private static void finish(
            CompletableFuture<@Nullable Object> outcome,
            @Nullable Object value,
            @Nullable Throwable failure,
            Runnable release) {
        if (failure != null) {
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
            outcome.completeExceptionally(releaseAfter(cause == null ? failure : cause, release));
            return;
        }
        try {
            release.run();
            outcome.complete(value);
        } catch (RuntimeException lost) {
            outcome.completeExceptionally(lost);
        }
    }

    /** Releases, and returns the work's own failure with a loss suppressed. */
    static Throwable releaseAfter(Throwable failure, Runnable release) {
        try {
            release.run();
        } catch (RuntimeException lost) {
            failure.addSuppressed(lost);
        }
        return failure;
    }
}
