package dev.baton.spring.internal.lock;

import dev.baton.Baton;
import dev.baton.spring.WithLock;
import dev.baton.spring.internal.advice.AsyncMethods;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.advice.ReturnKind;
import dev.baton.spring.internal.observation.Observations;
import dev.baton.spring.internal.transaction.TransactionRule;
import java.time.Duration;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Runs a {@link WithLock} method under its lock, in the way that its return type needs. */
public final class LockInterceptor implements MethodInterceptor {
    /** The beans that a call needs. They are looked up at the first call, because advice is created before them. */
    public record Services(
            Baton baton,
            TransactionRule transactions,
            Observations observations,
            AsyncMethods async,
            Duration defaultWait) {}

    private final MethodCache<WithLock, LockedMethod> methods;
    private final SingletonSupplier<Services> lookUp;

    public LockInterceptor(MethodCache<WithLock, LockedMethod> methods, Supplier<Services> lookUp) {
        this.methods = methods;
        this.lookUp = SingletonSupplier.of(lookUp);
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Services services = lookUp.obtain();
        LockedMethod method = methods.get(invocation);
        if (method.returns.isReactive()) {
            return ReactiveCall.run(invocation, method, () -> new LockCall(services, method, invocation));
        }
        LockCall call = new LockCall(services, method, invocation);
        // The thread of an @Async method is there to wait, and a transaction cannot move to another thread.
        if (method.returns == ReturnKind.STAGE
                && !method.hasOwnThread
                && !services.transactions().isThreadBound()) {
            return AsyncCall.stage(call);
        }
        return new BlockingCall(call).run();
    }
}
