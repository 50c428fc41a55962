package dev.baton.spring.internal.advice;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotationPredicates;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;

/** A method as one class of bean implements it. Its annotations may be inherited. */
public record AnnotatedMethod(Class<?> beanClass, Method method) {
    public static AnnotatedMethod of(Class<?> beanClass, Method called) {
        Class<?> userClass = ClassUtils.getUserClass(beanClass);
        return new AnnotatedMethod(userClass, AopUtils.getMostSpecificMethod(called, userClass));
    }

    public static Class<?> beanClassOf(MethodInvocation invocation) {
        return AopUtils.getTargetClass(Objects.requireNonNull(invocation.getThis()));
    }

    public <A extends Annotation> @Nullable A find(Class<A> type) {
        return AnnotatedElementUtils.findMergedAnnotation(method, type);
    }

    /** Counts the different ones on the nearest declaration that has any. */
    public <A extends Annotation> long count(Class<A> type) {
        return MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY).stream(type)
                .filter(MergedAnnotationPredicates.firstRunOf(MergedAnnotation::getAggregateIndex))
                .map(MergedAnnotation::synthesize)
                .distinct()
                .count();
    }

    public boolean implementsMethodOf(Class<?> type) {
        return Arrays.stream(type.getMethods()).anyMatch(declared -> equals(of(beanClass, declared)));
    }

    public IllegalStateException misuse(Class<? extends Annotation> type, RuntimeException problem) {
        return new IllegalStateException(
                "@" + type.getSimpleName() + " on " + this + ": " + problem.getMessage(), problem.getCause());
    }

    @Override
    public String toString() {
        return beanClass.getName() + "." + method.getName();
    }
}
