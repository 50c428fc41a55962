package dev.baton.spring.internal.lock;

import dev.baton.BatonException;
import dev.baton.Hold;
import dev.baton.LockTimeoutException;
import dev.baton.spring.internal.advice.AsyncMethods;
import dev.baton.spring.internal.advice.HoldScope;
import dev.baton.spring.internal.advice.ReturnKind;
import dev.baton.spring.internal.advice.ThreadHold;
import dev.baton.spring.internal.advice.ThreadHold.Origin;
import dev.baton.spring.internal.observation.LockObservation;
import dev.baton.spring.internal.transaction.AcquireMode;
import dev.baton.spring.internal.transaction.Placement;
import dev.baton.spring.internal.transaction.SharedHold;
import dev.baton.spring.internal.transaction.TransactionRule;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Waits for the lock and runs the method on the caller's thread. */
final class BlockingCall {
    private final LockCall call;
    private final LockedMethod method;
    private final TransactionRule transactions;
    private final boolean returnsStage;

    BlockingCall(LockCall call) {
        this.call = call;
        this.method = call.method;
        this.transactions = call.services.transactions();
        this.returnsStage = method.returns == ReturnKind.STAGE;
    }

    @Nullable
    Object run() throws Throwable {
        if (returnsStage) {
            call.refuseReentry();
        }
        ThreadHold enclosing = call.enclosingMethod();
        if (enclosing != null) {
            HoldScope.requireValid(enclosing.hold, "it cannot be entered again");
            if (enclosing.origin == Origin.ASYNC_METHOD) {
                // The engine does not know that this thread has the hold. The enclosing method will release it.
                return proceed(
                        Placement.INDEPENDENT, enclosing.hold, new SharedHold(enclosing.hold), Origin.ASYNC_METHOD);
            }
        }
        Placement placement = transactions.place(call.names.get(0), method.transactions, call.isHeldByThread());
        LockObservation observation = call.observe();
        Hold hold;
        try {
            hold = acquire();
        } catch (InterruptedException | RuntimeException failure) {
            observation.stop(failure);
            return notAcquired(failure);
        }
        observation.acquired();
        return proceedAndRelease(placement, hold, observation);
    }

    private Hold acquire() throws InterruptedException {
        AcquireMode before = AcquireMode.ANNOTATION.set();
        try {
            if (call.takesPermits()) {
                return call.semaphore().acquire(method.permits, call.wait);
            }
            // A stage completes on any thread, and only an async hold may be closed there.
            return returnsStage
                    ? await(call.lock().acquireAsync(call.wait))
                    : call.lock().acquire(call.wait);
        } finally {
            before.set();
        }
    }

    private static Hold await(CompletableFuture<Hold> claim) throws InterruptedException {
        try {
            return claim.get();
        } catch (InterruptedException interrupt) {
            claim.cancel(false);
            claim.thenAccept(Hold::closeAsync); // The grant may have come first.
            throw interrupt;
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : new CompletionException(failure);
        }
    }

    private @Nullable Object notAcquired(Exception failure) throws Exception {
        if (method.skips && failure instanceof LockTimeoutException) {
            return method.returns.skipped();
        }
        if (returnsStage && failure instanceof BatonException) {
            return CompletableFuture.failedFuture(failure);
        }
        if (failure instanceof InterruptedException
                && !ReflectionUtils.declaresException(call.invocation.getMethod(), InterruptedException.class)) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(method + ": interrupted while waiting for the lock", failure);
        }
        throw failure;
    }

    private @Nullable Object proceedAndRelease(Placement placement, Hold hold, LockObservation observation)
            throws Throwable {
        SharedHold shared = new SharedHold(hold);
        Origin origin = returnsStage && !call.takesPermits() ? Origin.ASYNC_METHOD : Origin.METHOD;
        Object result;
        try (var span = observation.openScope()) {
            result = proceed(placement, hold, shared, origin);
        } catch (Throwable failure) {
            try {
                shared.release();
            } catch (RuntimeException lost) {
                failure.addSuppressed(lost);
            }
            observation.stop(failure);
            throw failure;
        }
        if (returnsStage) {
            return releaseAfter(AsyncMethods.toStage(result), shared, observation);
        }
        try {
            shared.release();
        } catch (RuntimeException lost) {
            observation.stop(lost);
            throw lost;
        }
        observation.stop(null);
        return result;
    }

    private @Nullable Object proceed(Placement placement, Hold hold, SharedHold shared, Origin origin)
            throws Throwable {
        ThreadHold entered = HoldScope.enter(hold, origin, method.transactions.protection());
        try {
            Runnable undo = transactions.apply(placement, entered, shared);
            try {
                return call.invocation.proceed();
            } finally {
                undo.run();
            }
        } finally {
            entered.leave();
        }
    }

    /** Cancelling the returned future leaves the hold alone, because that does not stop the work. */
    private static CompletableFuture<@Nullable Object> releaseAfter(
            CompletionStage<?> work, SharedHold shared, LockObservation observation) {
        CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
        work.whenComplete((value, failure) -> shared.releaseAsync().whenComplete((released, lost) -> {
            observation.stop(failure == null ? lost : failure);
            if (failure != null && lost != null) {
                AsyncMethods.unwrap(failure).addSuppressed(AsyncMethods.unwrap(lost));
            }
            AsyncMethods.forward(failure == null && lost != null ? CompletableFuture.failedFuture(lost) : work, result);
        }));
        return result;
    }
}
