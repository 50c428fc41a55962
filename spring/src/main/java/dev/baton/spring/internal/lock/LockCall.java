package dev.baton.spring.internal.lock;

import dev.baton.DistributedLock;
import dev.baton.DistributedSemaphore;
import dev.baton.spring.WithLock.Kind;
import dev.baton.spring.internal.advice.AnnotatedMethod;
import dev.baton.spring.internal.advice.HoldScope;
import dev.baton.spring.internal.advice.ThreadHold;
import dev.baton.spring.internal.lock.LockInterceptor.Services;
import dev.baton.spring.internal.observation.LockObservation;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.List;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** One call of a locked method, with the names that its arguments give. */
final class LockCall {
    final Services services;
    final LockedMethod method;
    final MethodInvocation invocation;
    final List<String> names;
    final Duration wait;

    LockCall(Services services, LockedMethod method, MethodInvocation invocation) {
        this.services = services;
        this.method = method;
        this.invocation = invocation;
        this.names = method.names(invocation.getArguments());
        this.wait = method.waitOr(services.defaultWait());
    }

    boolean takesPermits() {
        return method.kind == Kind.PERMITS;
    }

    DistributedLock lock() {
        return method.lock(services.baton(), names);
    }

    DistributedSemaphore semaphore() {
        return method.semaphore(services.baton(), names.get(0));
    }

    LockObservation observe() {
        return services.observations().startLock(AnnotatedMethod.beanClassOf(invocation), invocation.getMethod());
    }

    /** Returns the annotated method on this thread that already has all the names, if there is one. */
    @Nullable
    ThreadHold enclosingMethod() {
        return takesPermits() ? null : HoldScope.methodCovering(names, method.isExclusive());
    }

    /** A writer may also read, although it does not count as a holder of the read lock. */
    boolean isHeldByThread() {
        return !takesPermits()
                && (lock().isHeldByCurrentThread()
                        || (method.kind == Kind.READ
                                && services.baton().lock(names.get(0)).isHeldByCurrentThread()));
    }

    void refuseReentry() {
        if (enclosingMethod() != null || isHeldByThread()) {
            throw new IllegalStateException(method + ": the caller already holds " + Names.quote(names.get(0))
                    + ". A method whose work goes on after it returns cannot share that hold, which may end first,"
                    + " so it would wait for itself");
        }
    }
}
