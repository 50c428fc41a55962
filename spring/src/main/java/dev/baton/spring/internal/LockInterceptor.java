package dev.baton.spring.internal;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.DistributedLock;
import dev.baton.DistributedSemaphore;
import dev.baton.Hold;
import dev.baton.LockTimeoutException;
import dev.baton.spring.WithLock.Kind;
import dev.baton.spring.internal.HoldScope.Frame;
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

/** Runs a {@link dev.baton.spring.WithLock} method under its lock. */
final class LockInterceptor implements MethodInterceptor {
    private final Plans plans;
    private final Supplier<Baton> baton;
    private final Supplier<TransactionRule> transactions;
    private final Supplier<Duration> defaultWait;

    LockInterceptor(
            Plans plans,
            Supplier<Baton> baton,
            Supplier<TransactionRule> transactions,
            Supplier<Duration> defaultWait) {
        this.plans = plans;
        this.baton = baton;
        this.transactions = transactions;
        this.defaultWait = defaultWait;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        LockPlan plan = plans.lock(AnnotatedMethod.beanClassOf(invocation), invocation.getMethod());
        List<String> names = plan.names(invocation.getArguments());
        Frame enclosing = plan.kind == Kind.PERMITS ? null : HoldScope.covering(names, plan.isExclusive());
        if (enclosing != null) {
            if (plan.result == Result.STAGE) {
                throw cannotReenter(plan, names);
            }
            HoldScope.requireValid(enclosing.hold(), "it cannot be entered again");
            if (enclosing.detached()) {
                return HoldScope.proceed(invocation, enclosing.hold(), true);
            }
        }
        return proceedUnderNewEntry(invocation, plan, names);
    }

    private @Nullable Object proceedUnderNewEntry(MethodInvocation invocation, LockPlan plan, List<String> names)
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
            result = HoldScope.proceed(invocation, hold, plan.result == Result.STAGE && plan.kind != Kind.PERMITS);
        } catch (Throwable failure) {
            throw Stages.releaseAfter(failure, release);
        }
        if (plan.result == Result.STAGE && result instanceof CompletionStage<?> stage) {
            return Stages.releaseWhenComplete(stage, release);
        }
        release.run();
        return result;
    }

    /** Asks the rule as the engine does, because the application may have built its Baton without the hook. */
    private Hold acquire(LockPlan plan, List<String> names) throws InterruptedException {
        Duration wait = plan.waitOr(defaultWait.get());
        if (plan.kind == Kind.PERMITS) {
            DistributedSemaphore semaphore = plan.semaphore(baton.get(), names.get(0));
            transactions.get().beforeAcquire(names.get(0));
            return semaphore.acquire(plan.permits, wait);
        }
        DistributedLock lock = plan.lock(baton.get(), names);
        if (!plan.reenters(baton.get(), lock, names)) {
            transactions.get().beforeAcquire(names.get(0));
        } else if (plan.result == Result.STAGE) {
            throw cannotReenter(plan, names);
        }
        // A stage completes on any thread, and only an async hold may be closed there.
        return plan.result == Result.STAGE ? Stages.await(lock.acquireAsync(wait)) : lock.acquire(wait);
    }

    private static @Nullable Object notAcquired(LockPlan plan, BatonException failure) {
        if (plan.skips && failure instanceof LockTimeoutException) {
            return plan.result.skipped();
        }
        if (plan.result == Result.STAGE) {
            return CompletableFuture.failedFuture(failure);
        }
        throw failure;
    }

    private static Exception interrupted(MethodInvocation invocation, LockPlan plan, InterruptedException interrupt) {
        if (ReflectionUtils.declaresException(invocation.getMethod(), InterruptedException.class)) {
            return interrupt;
        }
        Thread.currentThread().interrupt();
        return new IllegalStateException(plan + ": interrupted while waiting for the lock", interrupt);
    }

    private static IllegalStateException cannotReenter(LockPlan plan, List<String> names) {
        return new IllegalStateException(
                plan + ": the caller already holds " + Names.quote(names.get(0))
                        + ". A method that returns a stage cannot share that hold, which may end first, and would wait for itself");
    }
}
