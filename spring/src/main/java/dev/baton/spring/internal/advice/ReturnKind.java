package dev.baton.spring.internal.advice;

import static org.springframework.util.Assert.isTrue;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** What an annotated method returns. That decides when its work is over, and what a skipped call gives. */
public enum ReturnKind {
    PLAIN,
    BOOLEAN,
    OPTIONAL,
    STAGE,
    /** A Mono, or a suspending function. To advice, Spring shows such a function as if it returned a Mono. */
    MONO,
    /** A Flux, a Publisher, or a suspending function that returns a Flow. */
    FLUX,
    /** Kotlin's Flow. */
    FLOW;

    /** What Spring MVC completes after the controller has returned. It may be absent, so these are names. */
    private static final Set<String> DEFERRED_RESPONSES = Set.of(
            "java.util.concurrent.Callable",
            "org.springframework.web.context.request.async.DeferredResult",
            "org.springframework.web.context.request.async.WebAsyncTask",
            "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter",
            "org.springframework.web.servlet.mvc.method.annotation.SseEmitter",
            "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody");

    /**
     * Reads a method's return type.
     *
     * @param skips whether a call may return without running the method
     * @throws IllegalArgumentException if Baton could not tell when the method's work is over
     */
    public static ReturnKind of(AnnotatedMethod annotated, boolean skips) {
        ResolvableType declared = ResolvableType.forMethodReturnType(annotated.method(), annotated.beanClass());
        Class<?> type = declared.toClass();
        ReturnKind reactive = reactive(annotated.method(), type);
        if (reactive != null) {
            require("dev.baton.reactor.ReactorLocks", "dev.baton:baton-reactor");
            if (reactive == FLOW || KotlinDetector.isSuspendingFunction(annotated.method())) {
                require("kotlinx.coroutines.reactor.MonoKt", "org.jetbrains.kotlinx:kotlinx-coroutines-reactor");
            }
            return reactive;
        }
        if (type == CompletionStage.class || type == CompletableFuture.class) {
            return STAGE;
        }
        Class<?> body = type.getName().equals("org.springframework.http.ResponseEntity")
                ? declared.getGeneric(0).toClass()
                : type;
        isTrue(
                !isDeferred(body),
                "the work behind a " + body.getSimpleName() + " would go on after the release."
                        + " Return a CompletableFuture, a Mono or a Flux, or use DistributedLock.callAsync");
        if (type == boolean.class || type == Boolean.class) {
            return BOOLEAN;
        }
        isTrue(
                !skips || type == void.class || !type.isPrimitive(),
                "a skipped call has no " + type + " to return. Return an Optional, or let the call throw");
        return type == Optional.class ? OPTIONAL : PLAIN;
    }

    /** Returns the kind of a method that is reactive, and null for any other. */
    public static @Nullable ReturnKind reactive(Method method) {
        return reactive(method, method.getReturnType());
    }

    private static @Nullable ReturnKind reactive(Method method, Class<?> declared) {
        boolean suspends = KotlinDetector.isSuspendingFunction(method);
        Class<?> type = suspends ? new MethodParameter(method, -1).getParameterType() : declared;
        return switch (type.getName()) {
            case "kotlinx.coroutines.flow.Flow" -> suspends ? FLUX : FLOW;
            case "reactor.core.publisher.Mono" -> MONO;
            case "reactor.core.publisher.Flux", "org.reactivestreams.Publisher" -> suspends ? MONO : FLUX;
            default -> suspends ? MONO : null;
        };
    }

    private static void require(String className, String artifact) {
        isTrue(
                ClassUtils.isPresent(className, ReturnKind.class.getClassLoader()),
                "its return type needs the dependency " + artifact);
    }

    private static boolean isDeferred(Class<?> type) {
        return Future.class.isAssignableFrom(type)
                || CompletionStage.class.isAssignableFrom(type)
                || Flow.Publisher.class.isAssignableFrom(type)
                || DEFERRED_RESPONSES.contains(type.getName())
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
    }

    public boolean isReactive() {
        return this == MONO || this == FLUX || this == FLOW;
    }

    /** Tells whether the method's work goes on after it has returned, so that its advice needs {@link AsyncMethods}. */
    public boolean isAsync() {
        return this == STAGE || isReactive();
    }

    /** Returns the result of a blocking call that did not run the method. */
    public @Nullable Object skipped() {
        return switch (this) {
            case BOOLEAN -> false;
            case OPTIONAL -> Optional.empty();
            case STAGE -> CompletableFuture.completedFuture(null);
            default -> null;
        };
    }
}
