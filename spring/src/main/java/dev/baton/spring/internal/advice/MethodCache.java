package dev.baton.spring.internal.advice;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.core.MethodClassKey;

/**
 * Reads and checks each method's annotation once, so that a call only has to look up the result.
 *
 * @param <A> the annotation
 * @param <R> what is read from it
 */
public final class MethodCache<A extends Annotation, R> {
    private final Map<MethodClassKey, R> results = new ConcurrentHashMap<>();
    private final Class<A> type;
    private final BiFunction<AnnotatedMethod, A, R> reader;

    /** The reader reports a mistake with {@link IllegalArgumentException}, and the cache adds the method's name. */
    public MethodCache(Class<A> type, BiFunction<AnnotatedMethod, A, R> reader) {
        this.type = type;
        this.reader = reader;
    }

    public R get(MethodInvocation invocation) {
        return get(AnnotatedMethod.beanClassOf(invocation), invocation.getMethod());
    }

    // Reading may load beans and so come back here, which computeIfAbsent forbids.
    public R get(Class<?> beanClass, Method method) {
        MethodClassKey key = new MethodClassKey(method, beanClass);
        R result = results.get(key);
        if (result == null) {
            result = read(AnnotatedMethod.of(beanClass, method));
            results.put(key, result);
        }
        return result;
    }

    private R read(AnnotatedMethod method) {
        try {
            return reader.apply(method, Objects.requireNonNull(method.find(type)));
        } catch (IllegalArgumentException problem) {
            throw method.misuse(type, problem);
        }
    }
}
