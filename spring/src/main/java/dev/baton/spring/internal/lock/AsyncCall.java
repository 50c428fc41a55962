package dev.baton.spring.internal.lock;

import dev.baton.Hold;
import dev.baton.LockTimeoutException;
import dev.baton.spring.internal.advice.AsyncMethods;
import dev.baton.spring.internal.observation.LockObservation;
import dev.baton.spring.internal.transaction.AcquireMode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Waits for the lock without a thread, and begins the method when the lock is granted. */
final class AsyncCall {
    private AsyncCall() {}

    static CompletableFuture<@Nullable Object> stage(LockCall call) {
        call.refuseReentry();
        return call.services
                .async()
                .stage(call.invocation, call.method.transactions.protection(), body -> lock(call, List.of(), body));
    }

    /**
     * Runs the body under the lock. Cancelling the result withdraws the claim, unless the body has begun.
     *
     * @param outer the holds that the call may re-enter
     */
    static CompletableFuture<?> lock(LockCall call, List<Hold> outer, Function<? super Hold, CompletionStage<?>> body) {
        LockObservation observation = call.observe();
        AtomicBoolean begun = new AtomicBoolean();
        CompletableFuture<?> locked = callAsync(call, outer, hold -> {
            begun.set(true);
            observation.acquired();
            // The grant may come at once, on a thread whose mode is still that of the advice.
            AcquireMode before = AcquireMode.DEFAULT.set();
            try (var span = observation.openScope()) {
                return body.apply(hold).thenApply(result -> true);
            } finally {
                before.set();
            }
        });
        CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
        locked.whenComplete((value, failure) -> {
            observation.stop(failure);
            boolean busy =
                    failure != null && !begun.get() && AsyncMethods.unwrap(failure) instanceof LockTimeoutException;
            AsyncMethods.forward(busy && call.method.skips ? CompletableFuture.completedFuture(null) : locked, result);
        });
        result.whenComplete((value, failure) -> locked.cancel(false));
        return result;
    }

    private static CompletableFuture<?> callAsync(
            LockCall call, List<Hold> outer, Function<Hold, CompletionStage<Boolean>> body) {
        AcquireMode before = AcquireMode.ANNOTATION.set();
        try {
            return call.takesPermits()
                    ? call.semaphore().callAsync(call.method.permits, call.wait, body)
                    : call.lock().reentering(outer).callAsync(call.wait, body);
        } catch (RuntimeException refused) {
            return CompletableFuture.failedFuture(refused);
        } finally {
            before.set();
        }
    }
}
