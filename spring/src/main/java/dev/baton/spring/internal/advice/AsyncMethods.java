package dev.baton.spring.internal.advice;

import dev.baton.Hold;
import dev.baton.spring.internal.advice.ThreadHold.Origin;
import dev.baton.spring.internal.reactive.ReactiveMethods;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.task.TaskDecorator;
import org.springframework.util.function.SingletonSupplier;

/** Puts advice around methods whose work goes on after they return, whatever their return type. It never blocks. */
public final class AsyncMethods {
    /** Advice in the shape of {@link dev.baton.DistributedLock#callAsync}. */
    @FunctionalInterface
    public interface Around {
        /**
         * Calls {@code body} at most once, with the method's hold if it has one. The caller gets the method's own result
         * when the returned stage has completed, or an empty result if the body was never called. If the caller gives up,
         * the returned stage is cancelled.
         */
        CompletionStage<?> apply(Function<@Nullable Hold, CompletionStage<?>> body);
    }

    private final Supplier<List<TaskDecorator>> decorators;

    public AsyncMethods(BeanFactory beans) {
        this.decorators = SingletonSupplier.of(
                () -> beans.getBeanProvider(TaskDecorator.class).orderedStream().toList())::obtain;
    }

    /** Returns what the proxy gives its caller. For a publisher, the advice runs once for each subscription. */
    public Object adapt(MethodInvocation invocation, ReturnKind kind, Around around) {
        return kind.isReactive()
                ? ReactiveMethods.adapt(invocation, kind, around)
                : stage(invocation, Protection.FULL, around);
    }

    /** The method begins on whichever thread the advice chooses, with what the application's task decorators carry over. */
    public CompletableFuture<@Nullable Object> stage(
            MethodInvocation invocation, Protection protection, Around around) {
        AtomicReference<@Nullable Hold> granted = new AtomicReference<>();
        CompletableFuture<@Nullable Object> work = new CompletableFuture<>();
        Runnable begin = decorate(() -> {
            try {
                forward(toStage(proceedLater(invocation, invocation.getArguments(), granted.get(), protection)), work);
            } catch (Throwable failure) {
                work.completeExceptionally(failure);
            }
        });
        CompletableFuture<?> advised = around.apply(hold -> {
                    granted.set(hold);
                    begin.run();
                    return work;
                })
                .toCompletableFuture();
        CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
        forward(advised.thenApply(ended -> work.getNow(null)), result);
        result.whenComplete((value, failure) -> advised.cancel(false));
        return result;
    }

    private Runnable decorate(Runnable task) {
        Runnable decorated = task;
        for (TaskDecorator decorator : decorators.get()) {
            decorated = decorator.decorate(decorated);
        }
        return decorated;
    }

    /** Calls the method after its proxy has returned. Aspects further inside look for the invocation on this thread. */
    public static @Nullable Object proceedLater(
            MethodInvocation invocation, @Nullable Object[] arguments, @Nullable Hold hold, Protection protection)
            throws Throwable {
        ThreadHold entered = hold == null ? null : HoldScope.enter(hold, Origin.ASYNC_METHOD, protection);
        try {
            return ExposeInvocationInterceptor.INSTANCE.invoke(
                    ((ProxyMethodInvocation) invocation).invocableClone(arguments));
        } finally {
            if (entered != null) {
                entered.leave();
            }
        }
    }

    /** A method may return null in place of a stage. */
    public static CompletionStage<?> toStage(@Nullable Object result) {
        return result instanceof CompletionStage<?> stage ? stage : CompletableFuture.completedFuture(null);
    }

    /** Completes {@code target} as {@code source} completes, without the wrapper that a stage puts around a failure. */
    public static void forward(CompletionStage<?> source, CompletableFuture<@Nullable Object> target) {
        source.whenComplete((value, failure) -> {
            if (failure == null) {
                target.complete(value);
            } else {
                target.completeExceptionally(unwrap(failure));
            }
        });
    }

    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
