package dev.baton.spring.internal.cooldown;

import dev.baton.Baton;
import dev.baton.Cooldown;
import dev.baton.spring.CooldownActiveException;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.observation.Observations;
import dev.baton.spring.internal.observation.Step;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Runs a {@link dev.baton.spring.Cooldown} method if its period is over. */
public record CooldownInterceptor(
        MethodCache<dev.baton.spring.Cooldown, CooldownMethod> methods,
        Supplier<Baton> baton,
        Observations observations)
        implements MethodInterceptor {

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        CooldownMethod method = methods.get(invocation);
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
            if (method.skips()) {
                return method.returnKind().skipped();
            }
            throw new CooldownActiveException(name, cooldown.retryAfter());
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

    private static void reset(Cooldown cooldown, Throwable failure) {
        try {
            cooldown.reset();
        } catch (RuntimeException notReset) {
            failure.addSuppressed(notReset);
        }
    }
}
