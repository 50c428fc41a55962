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
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;

/** What a locked method returns, which decides when its work is over and what a skipped call gives. */
public enum ReturnKind {
    PLAIN,
    BOOLEAN,
    OPTIONAL,
    STAGE;

    /** What Spring MVC completes after the controller has returned. It may be absent, so these are names. */
    private static final Set<String> DEFERRED_RESPONSES = Set.of(
            "java.util.concurrent.Callable",
            "org.springframework.web.context.request.async.DeferredResult",
            "org.springframework.web.context.request.async.WebAsyncTask",
            "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter",
            "org.springframework.web.servlet.mvc.method.annotation.SseEmitter",
            "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody");

    public static ReturnKind of(AnnotatedMethod annotated, boolean skips) {
        Method method = annotated.method();
        ResolvableType declared = ResolvableType.forMethodReturnType(method, annotated.beanClass());
        Class<?> type = declared.toClass();
        if (type == CompletionStage.class || type == CompletableFuture.class) {
            return STAGE;
        }
        isTrue(!KotlinDetector.isSuspendingFunction(method), "a suspending function would go on after the release");
        Class<?> body = type.getName().equals("org.springframework.http.ResponseEntity")
                ? declared.getGeneric(0).toClass()
                : type;
        isTrue(
                !isDeferred(body),
                "the work behind a " + body.getSimpleName() + " would go on after the release."
                        + " Return a CompletionStage or CompletableFuture, or use DistributedLock.acquireAsync");
        if (type == boolean.class || type == Boolean.class) {
            return BOOLEAN;
        }
        isTrue(
                !skips || type == void.class || !type.isPrimitive(),
                "a skipped call has no " + type + " to return. Return an Optional, or leave whenBusy at THROW");
        return type == Optional.class ? OPTIONAL : PLAIN;
    }

    private static boolean isDeferred(Class<?> type) {
        return Future.class.isAssignableFrom(type)
                || CompletionStage.class.isAssignableFrom(type)
                || Flow.Publisher.class.isAssignableFrom(type)
                || DEFERRED_RESPONSES.contains(type.getName())
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
    }

    public @Nullable Object skipped() {
        return switch (this) {
            case PLAIN -> null;
            case BOOLEAN -> false;
            case OPTIONAL -> Optional.empty();
            case STAGE -> CompletableFuture.completedFuture(null);
        };
    }
}
