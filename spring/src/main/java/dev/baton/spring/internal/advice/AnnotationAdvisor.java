package dev.baton.spring.internal.advice;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.function.BiPredicate;
import java.util.function.IntSupplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.Ordered;

/**
 * Applies advice to the methods that have an annotation. Advisors are created before ordinary beans, so the advice must
 * not look up a bean before its first call.
 */
@SuppressWarnings("serial")
public final class AnnotationAdvisor extends StaticMethodMatcherPointcutAdvisor {
    private static final String TRANSACTION_ADVISOR =
            "org.springframework.transaction.config.internalTransactionAdvisor";

    private final BiPredicate<Method, Class<?>> methods;
    private final IntSupplier order;

    private AnnotationAdvisor(BiPredicate<Method, Class<?>> methods, MethodInterceptor advice, IntSupplier order) {
        super(advice);
        this.methods = methods;
        this.order = order;
    }

    /**
     * Puts the advice just outside Spring's transaction advice, wherever the application has ordered that. Security and
     * retries then stay further outside. Spring Retry ties with distance 1, and comes first because the application
     * registers it earlier.
     *
     * @param distance 1 for the lock, and more for advice that is outside the lock
     */
    public static AnnotationAdvisor outsideTransaction(
            Class<? extends Annotation> type, MethodInterceptor advice, BeanFactory beans, int distance) {
        return outsideTransaction(having(type), advice, beans, distance);
    }

    public static AnnotationAdvisor outsideTransaction(
            BiPredicate<Method, Class<?>> methods, MethodInterceptor advice, BeanFactory beans, int distance) {
        return new AnnotationAdvisor(methods, advice, () -> {
            long transaction = beans.containsBean(TRANSACTION_ADVISOR)
                    ? beans.getBean(TRANSACTION_ADVISOR, Ordered.class).getOrder()
                    : Ordered.LOWEST_PRECEDENCE;
            return (int) Math.max(Ordered.HIGHEST_PRECEDENCE, transaction - distance);
        });
    }

    /** The order ties with that of the transaction advice, so this advisor must be registered after it. */
    public static AnnotationAdvisor insideTransaction(BiPredicate<Method, Class<?>> methods, MethodInterceptor advice) {
        return new AnnotationAdvisor(methods, advice, () -> Ordered.LOWEST_PRECEDENCE);
    }

    public static BiPredicate<Method, Class<?>> having(Class<? extends Annotation> type) {
        return (method, beanClass) -> AnnotatedMethod.of(beanClass, method).find(type) != null;
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        return methods.test(method, targetClass);
    }

    @Override
    public int getOrder() {
        return order.getAsInt();
    }
}
