package dev.baton.spring.internal.advice;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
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

    private final Class<? extends Annotation> type;
    private final IntSupplier order;

    private AnnotationAdvisor(Class<? extends Annotation> type, MethodInterceptor advice, IntSupplier order) {
        super(advice);
        this.type = type;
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
        return new AnnotationAdvisor(type, advice, () -> {
            long transaction = beans.containsBean(TRANSACTION_ADVISOR)
                    ? beans.getBean(TRANSACTION_ADVISOR, Ordered.class).getOrder()
                    : Ordered.LOWEST_PRECEDENCE;
            return (int) Math.max(Ordered.HIGHEST_PRECEDENCE, transaction - distance);
        });
    }

    /** The order ties with that of the transaction advice, so this advisor must be registered after it. */
    public static AnnotationAdvisor insideTransaction(Class<? extends Annotation> type, MethodInterceptor advice) {
        return new AnnotationAdvisor(type, advice, () -> Ordered.LOWEST_PRECEDENCE);
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        return AnnotatedMethod.of(targetClass, method).find(type) != null;
    }

    @Override
    public int getOrder() {
        return order.getAsInt();
    }
}
