package dev.baton.spring.internal.lock;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.DistributedLock;
import dev.baton.DistributedSemaphore;
import dev.baton.Hold;
import dev.baton.LockTimeoutException;
import dev.baton.spring.WithLock;
import dev.baton.spring.WithLock.Kind;
import dev.baton.spring.internal.advice.HoldScope;
import dev.baton.spring.internal.advice.HoldScope.Frame;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.advice.ReturnKind;
import dev.baton.spring.internal.transaction.Joining;
import dev.baton.spring.internal.transaction.TransactionRule;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Runs a {@link WithLock} method under its lock. */
public final class LockInterceptor implements MethodInterceptor {
    private final MethodCache<WithLock, LockedMethod> methods;
    private final Supplier<Baton> baton;
    private final Supplier<TransactionRule> transactions;
    private final Supplier<Duration> defaultWait;

    public LockInterceptor(
            MethodCache<WithLock, LockedMethod> methods,
            Supplier<Baton> baton,
            Supplier<TransactionRule> transactions,
            Supplier<Duration> defaultWait) {
        this.methods = methods;
        this.baton = baton;
        this.transactions = transactions;
        this.defaultWait = defaultWait;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        LockedMethod plan = methods.get(invocation);
        List<String> names = plan.names(invocation.getArguments());
        Frame enclosing = plan.kind == Kind.PERMITS ? null : HoldScope.covering(names, plan.isExclusive());
        if (enclosing != null) {
            if (plan.result == ReturnKind.STAGE) {
                throw cannotReenter(plan, names);
            }
            HoldScope.requireValid(enclosing.hold(), "it cannot be entered again");
            if (enclosing.detached()) {
                return HoldScope.proceed(invocation, enclosing.hold(), true);
            }
        }
        return proceedUnderNewEntry(invocation, plan, names);
    }

    private @Nullable Object proceedUnderNewEntry(MethodInvocation invocation, LockedMethod plan, List<String> names)
            throws Throwable {

        Hold hold;
        boolean wasJoining = Joining.set(plan.joins || Joining.isAsked());
        try {
            hold = acquire(plan, names);
        } catch (BatonException failure) {
            return notAcquired(plan, failure);
        } catch (InterruptedException interrupt) {
            throw interrupted(invocation, plan, interrupt);
        } finally {
            Joining.set(wasJoining);
        }

        Runnable release = transactions.get().releaseOf(hold);
        Object result;
        try {
            result = HoldScope.proceed(invocation, hold, plan.result == ReturnKind.STAGE && plan.kind != Kind.PERMITS);
        } catch (Throwable failure) {
            throw Stages.releaseAfter(failure, release);
        }
        if (plan.result == ReturnKind.STAGE && result instanceof CompletionStage<?> stage) {
            return Stages.releaseWhenComplete(stage, release);
        }
        release.run();
        return result;
    }

    /** Asks the rule as the engine does, because the application may have built its Baton without the hook. */
    private Hold acquire(LockedMethod plan, List<String> names) throws InterruptedException {
        Duration wait = plan.waitOr(defaultWait.get());
        if (plan.kind == Kind.PERMITS) {
            DistributedSemaphore semaphore = plan.semaphore(baton.get(), names.get(0));
            transactions.get().beforeAcquire(names.get(0));
            return semaphore.acquire(plan.permits, wait);
        }
        DistributedLock lock = plan.lock(baton.get(), names);
        if (!plan.reenters(baton.get(), lock, names)) {
            transactions.get().beforeAcquire(names.get(0));
        } else if (plan.result == ReturnKind.STAGE) {
            throw cannotReenter(plan, names);
        }
        // A stage completes on any thread, and only an async hold may be closed there.
        return plan.result == ReturnKind.STAGE ? Stages.await(lock.acquireAsync(wait)) : lock.acquire(wait);
    }

    private static @Nullable Object notAcquired(LockedMethod plan, BatonException failure) {
        if (plan.skips && failure instanceof LockTimeoutException) {
            return plan.result.skipped();
        }
        if (plan.result == ReturnKind.STAGE) {
            return CompletableFuture.failedFuture(failure);
        }
        throw failure;
    }

    private static Exception interrupted(
            MethodInvocation invocation, LockedMethod plan, InterruptedException interrupt) {
        if (ReflectionUtils.declaresException(invocation.getMethod(), InterruptedException.class)) {
            return interrupt;
        }
        Thread.currentThread().interrupt();
        return new IllegalStateException(plan + ": interrupted while waiting for the lock", interrupt);
    }

    private static IllegalStateException cannotReenter(LockedMethod plan, List<String> names) {
        return new IllegalStateException(
                plan + ": the caller already holds " + Names.quote(names.get(0))
                        + ". A method that returns a stage cannot share that hold, which may end first, and would wait for itself");
    }
}
