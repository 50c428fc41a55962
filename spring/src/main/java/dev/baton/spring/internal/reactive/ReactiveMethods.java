package dev.baton.spring.internal.reactive;

import dev.baton.Hold;
import dev.baton.reactor.ReactorLocks;
import dev.baton.spring.internal.advice.AsyncMethods;
import dev.baton.spring.internal.advice.AsyncMethods.Around;
import dev.baton.spring.internal.advice.Protection;
import dev.baton.spring.internal.advice.ReturnKind;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;
import reactor.util.context.ContextView;

/** Lets advice treat every reactive method as one that returns a Flux. */
public final class ReactiveMethods {
    private ReactiveMethods() {}

    /** Applies advice in the shape of {@code callAsync} to each subscription. */
    public static Object adapt(MethodInvocation invocation, ReturnKind kind, Around around) {
        return toResult(invocation, kind, run(invocation, kind, Protection.FULL, around));
    }

    public static Flux<Object> run(MethodInvocation invocation, ReturnKind kind, Protection protection, Around around) {
        return ReactorLocks.withHoldMany(
                start -> around.apply(hold -> start.apply(hold == null ? NoHold.INSTANCE : hold))
                        .toCompletableFuture(),
                hold -> hold == NoHold.INSTANCE
                        ? proceed(invocation, kind, null, protection)
                        : proceed(invocation, kind, hold, protection)
                                .contextWrite(context -> ContextHold.add(context, hold, protection)));
    }

    /** Calls the method at subscription. The enclosing lock is kept until a cancelled coroutine has cleaned up. */
    private static Flux<Object> proceed(
            MethodInvocation invocation, ReturnKind kind, @Nullable Hold hold, Protection protection) {
        return Flux.deferContextual(context -> {
            try {
                @Nullable Object[] arguments = invocation.getArguments().clone();
                if (KotlinDetector.isSuspendingFunction(invocation.getMethod())) {
                    Coroutines.awaitBeforeRelease(arguments, context);
                }
                return toPublisher(AsyncMethods.proceedLater(invocation, arguments, hold, protection), kind, context);
            } catch (Throwable failure) {
                return Flux.error(failure);
            }
        });
    }

    /** Calls the method at once, as the caller expects, and passes its result through the operator. */
    static @Nullable Object transform(MethodInvocation invocation, Function<Flux<Object>, Flux<Object>> operator)
            throws Throwable {
        ReturnKind kind = ReturnKind.reactive(invocation.getMethod());
        Object result = invocation.proceed();
        if (kind == null || result == null) {
            return result;
        }
        return toResult(invocation, kind, operator.apply(toPublisher(result, kind, null)));
    }

    private static Flux<Object> toPublisher(@Nullable Object result, ReturnKind kind, @Nullable ContextView context) {
        if (result == null) {
            return Flux.empty();
        }
        if (kind == ReturnKind.FLOW) {
            return Coroutines.toFlux(result, context);
        }
        // Other advice may have answered for a suspending function, with a plain value.
        return result instanceof Publisher<?> publisher ? Flux.<Object>from(publisher) : Flux.just(result);
    }

    public static Object toResult(MethodInvocation invocation, ReturnKind kind, Flux<Object> elements) {
        if (kind == ReturnKind.FLOW) {
            return Coroutines.toFlow(elements);
        }
        if (kind == ReturnKind.FLUX) {
            return elements;
        }
        return mustGiveBoolean(invocation.getMethod()) ? elements.single(false) : elements.singleOrEmpty();
    }

    /** A skipped suspending function gives null, but its Kotlin caller cannot take null for a plain Boolean. */
    private static boolean mustGiveBoolean(Method method) {
        if (!KotlinDetector.isSuspendingFunction(method)) {
            return false;
        }
        MethodParameter result = new MethodParameter(method, -1);
        return ClassUtils.resolvePrimitiveIfNecessary(result.getParameterType()) == Boolean.class
                && !result.isOptional();
    }

    /** Stands in for the hold of advice that has none, such as a cooldown. */
    private enum NoHold implements Hold {
        INSTANCE;

        @Override
        public Map<String, Long> tokens() {
            return Map.of();
        }

        @Override
        public boolean isExclusive() {
            return false;
        }

        @Override
        public Duration validFor() {
            return Duration.ofDays(1);
        }

        @Override
        public void onLost(Runnable callback) {}

        @Override
        public void close() {}
    }
}
