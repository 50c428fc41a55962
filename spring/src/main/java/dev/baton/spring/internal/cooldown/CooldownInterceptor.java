package dev.baton.spring.internal.cooldown;

import dev.baton.Baton;
import dev.baton.Cooldown;
import dev.baton.spring.CooldownActiveException;
import dev.baton.spring.internal.advice.AsyncMethods;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.observation.Observations;
import dev.baton.spring.internal.observation.Step;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Runs a {@link dev.baton.spring.Cooldown} method if its period is over. */
public record CooldownInterceptor(
        MethodCache<dev.baton.spring.Cooldown, CooldownMethod> methods,
        Supplier<Baton> baton,
        AsyncMethods asyncMethods,
        Observations observations)
        implements MethodInterceptor {

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        CooldownMethod method = methods.get(invocation);
        if (method.returnKind().isAsync()) {
            return asyncMethods.adapt(
                    invocation, method.returnKind(), body -> runAsync(invocation, method, () -> body.apply(null)));
        }
        String name = method.name(invocation.getArguments());
        Cooldown cooldown = baton.get().cooldown(name, method.period());
        Step check = observations.start("cooldown", method.method());
        boolean passed;
        try {
            passed = cooldown.tryStart();
        } catch (RuntimeException failure) {
            check.stop("failed", failure);
            throw failure;
        }
        check.stop(passed ? "passed" : "refused");
        if (!passed) {
            refuseUnlessSkipping(method, name, cooldown);
            return method.returnKind().skipped();
        }
        try {
            return invocation.proceed();
        } catch (Throwable failure) {
            if (method.resetsOn(failure)) {
                reset(cooldown, failure);
            }
            throw failure;
        }
    }

    private CompletionStage<?> runAsync(
            MethodInvocation invocation, CooldownMethod method, Supplier<CompletionStage<?>> body) {
        String name = method.name(invocation.getArguments());
        Cooldown cooldown = baton.get().cooldown(name, method.period());
        Step check = observations.start("cooldown", method.method());
        CompletableFuture<Boolean> start = cooldown.tryStartAsync();
        CompletableFuture<Boolean> checked = new CompletableFuture<>();
        start.whenComplete((passed, failure) -> {
            if (failure != null) {
                check.stop("failed", failure);
                checked.completeExceptionally(failure);
            } else {
                check.stop(passed ? "passed" : "refused");
                checked.complete(passed);
            }
        });
        CompletableFuture<?> call = checked.thenCompose(passed -> {
            if (!passed) {
                refuseUnlessSkipping(method, name, cooldown);
                return CompletableFuture.completedFuture(null);
            }
            return body.get()
                    .thenAccept(result -> {})
                    .exceptionallyCompose(failure -> failAsync(method, cooldown, AsyncMethods.unwrap(failure)));
        });
        // If the caller gives up before the method begins, this undoes the start.
        call.whenComplete((result, failure) -> start.cancel(false));
        return call;
    }

    private static void refuseUnlessSkipping(CooldownMethod method, String name, Cooldown cooldown) {
        if (!method.skips()) {
            throw new CooldownActiveException(name, cooldown.retryAfter());
        }
    }

    /** A cancelled call never resets: a browser cancels the first request of a double click, whose work may have begun. */
    private static CompletionStage<Void> failAsync(CooldownMethod method, Cooldown cooldown, Throwable failure) {
        if (failure instanceof CancellationException || !method.resetsOn(failure)) {
            return CompletableFuture.failedFuture(failure);
        }
        return cooldown.resetAsync().handle((ended, notReset) -> {
            if (notReset != null) {
                failure.addSuppressed(notReset);
            }
            throw new CompletionException(failure);
        });
    }

    private static void reset(Cooldown cooldown, Throwable failure) {
        try {
            cooldown.reset();
        } catch (RuntimeException notReset) {
            failure.addSuppressed(notReset);
        }
    }
}
