package dev.baton.internal.engine;

import dev.baton.Hold;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.LowMemory;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs an asynchronous body under a hold, and closes the hold however the body or the caller's future ends. */
public final class AsyncCall<T extends @Nullable Object> {
    private final CompletableFuture<T> result = new CompletableFuture<>();
    private final Function<? super Hold, ? extends CompletionStage<T>> body;

    private AsyncCall(Function<? super Hold, ? extends CompletionStage<T>> body) {
        this.body = body;
    }

    /** Returns the caller's future. Ending it early cancels the acquisition, which does nothing once the body runs. */
    public static <T extends @Nullable Object> CompletableFuture<T> run(
            CompletableFuture<Hold> acquisition, Function<? super Hold, ? extends CompletionStage<T>> body) {
        AsyncCall<T> call = new AsyncCall<>(body);
        call.result.whenComplete((value, error) -> acquisition.cancel(false));
        acquisition.whenComplete((hold, error) -> {
            if (error != null) {
                call.result.completeExceptionally(error);
            } else if (call.result.isDone()) {
                hold.closeAsync();
            } else {
                call.awaitBody(hold, call.startBody(hold));
            }
        });
        return call.result;
    }

    private CompletionStage<T> startBody(Hold hold) {
        try {
            return Objects.requireNonNull(body.apply(hold), "The body of callAsync returned null instead of a stage");
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    private void awaitBody(Hold hold, CompletionStage<T> stage) {
        while (true) {
            try {
                stage.whenComplete((value, failure) -> finish(hold, value, failure));
                return;
            } catch (OutOfMemoryError e) {
                LowMemory.pause(); // Without this dependent, nobody would release the hold.
            }
        }
    }

    /** As in a try-with-resources statement, the body's failure comes first and a lost hold is suppressed. */
    private void finish(Hold hold, T value, @Nullable Throwable bodyFailure) {
        hold.closeAsync().whenComplete((released, lost) -> {
            if (bodyFailure != null) {
                Throwable cause = Futures.unwrap(bodyFailure);
                if (lost != null) {
                    cause.addSuppressed(lost);
                }
                result.completeExceptionally(cause);
            } else if (lost != null) {
                result.completeExceptionally(lost);
            } else {
                result.complete(value);
            }
        });
    }
}
