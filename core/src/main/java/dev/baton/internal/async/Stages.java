package dev.baton.internal.async;

import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Scheduler;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loops and clean-up for chains of futures. */
public final class Stages {
    private Stages() {}

    /** Runs {@code step} again and again until it gives a value or fails. Neither the stack nor the heap grows. */
    public static <T> CompletableFuture<T> repeat(Supplier<CompletableFuture<Optional<T>>> step) {
        CompletableFuture<T> result = new CompletableFuture<>();
        repeat(step, result);
        return result;
    }

    private static <T> void repeat(Supplier<CompletableFuture<Optional<T>>> step, CompletableFuture<T> result) {
        CompletableFuture<Optional<T>> current = Futures.start(step);
        while (current.isDone()
                && !current.isCompletedExceptionally()
                && current.join().isEmpty()) {
            current = Futures.start(step);
        }
        current.whenComplete((value, error) -> {
            if (error != null) {
                result.completeExceptionally(error);
            } else {
                value.ifPresentOrElse(result::complete, () -> repeat(step, result));
            }
        });
    }

    /** Returns the result of a step that ends its {@linkplain #repeat loop}. */
    public static <T> CompletableFuture<Optional<T>> done(T value) {
        return CompletableFuture.completedFuture(Optional.of(value));
    }

    /** Returns the result of a step that is to be repeated once {@code stage} has completed. */
    public static <T> CompletableFuture<Optional<T>> againAfter(CompletableFuture<?> stage) {
        return stage.thenApply(ignored -> Optional.empty());
    }

    /**
     * Runs {@code cleanUp} after {@code work}, however that ends. As in a try-with-resources statement, a failure of the work
     * comes first, and a failure of the clean-up is then suppressed.
     */
    public static <T> CompletableFuture<T> andFinally(
            CompletableFuture<T> work, Supplier<CompletableFuture<Void>> cleanUp) {
        return work.handle((value, failure) -> failure)
                .thenCompose(failure -> Futures.start(cleanUp).handle((ignored, second) -> {
                    if (second != null && failure == null) {
                        throw new CompletionException(Futures.unwrap(second));
                    }
                    if (second != null && !Futures.unwrap(second).equals(Futures.unwrap(failure))) {
                        Futures.unwrap(failure).addSuppressed(Futures.unwrap(second));
                    }
                    return work.join();
                }));
    }

    /**
     * Returns the future to hand to a user. It is completed on a callback thread, so that the user's continuations never run
     * on a thread that does I/O or renews.
     *
     * @param stop runs when that future ends, which the user may cause early
     * @param undo gets a result that came too late for the user
     */
    public static <T extends @Nullable Object> CompletableFuture<T> forCaller(
            Scheduler scheduler, CompletableFuture<T> work, Runnable stop, Consumer<T> undo) {
        CompletableFuture<T> result = new CompletableFuture<>();
        result.whenComplete((value, error) -> stop.run());
        work.whenComplete((value, error) -> scheduler.execute(() -> {
            if (error != null) {
                result.completeExceptionally(Futures.unwrap(error));
            } else if (!result.complete(value)) {
                undo.accept(value);
            }
        }));
        return result;
    }

    /** Returns the future to hand to a user, for work whose result needs no undoing. */
    public static <T extends @Nullable Object> CompletableFuture<T> forCaller(
            Scheduler scheduler, CompletableFuture<T> work, Runnable stop) {
        return forCaller(scheduler, work, stop, unwanted -> {});
    }

    /** Waits for the future without regard to interrupts, and throws exactly the exception that it failed with. */
    public static <T extends @Nullable Object> T join(CompletableFuture<T> future) {
        Throwable failure = future.handle((value, error) -> error).join();
        if (failure != null) {
            Stages.<RuntimeException>rethrow(Futures.unwrap(failure));
        }
        return future.join();
    }

    @SuppressWarnings("unchecked") // A body written in Kotlin can throw a checked exception that Java does not know of.
    private static <X extends Throwable> void rethrow(Throwable failure) throws X {
        throw (X) failure;
    }
}
