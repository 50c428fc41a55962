package dev.baton.spring.autoconfigure;

import dev.baton.spring.internal.cooldown.CooldownInterceptor;
import dev.baton.spring.internal.job.JobInterceptor;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.aopalliance.aop.Advice;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Keeps retries inside a job or a cooldown. A retry from outside would find the tick or the period taken by its own first
 * attempt. The method would not run again, and its exception would be lost.
 *
 * <p>An advisor's order is not enough, because Spring 7 puts its retry advice in front of all others. This post-processor
 * has no order, so it runs after that has happened.
 */
final class RetryOrder implements BeanPostProcessor {
    private static final String SPRING_RETRYABLE = "org.springframework.resilience.annotation.Retry";

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            // A cooldown must stay inside the application's security checks, so it is the retry that moves.
            int retry = indexOf(proxy, advice -> advice.getClass().getName().startsWith(SPRING_RETRYABLE));
            int cooldown = indexOf(proxy, CooldownInterceptor.class::isInstance);
            if (retry >= 0 && retry < cooldown) {
                move(proxy, retry, cooldown);
            }
            // A job goes outside everything that runs on its thread, so that any kind of retry works.
            int job = indexOf(proxy, JobInterceptor.class::isInstance);
            int first = indexOf(proxy, AsyncExecutionInterceptor.class::isInstance) + 1;
            if (job > first) {
                move(proxy, job, first);
            }
        }
        return bean;
    }

    private static int indexOf(Advised proxy, Predicate<Advice> wanted) {
        List<Advisor> advisors = List.of(proxy.getAdvisors());
        return IntStream.range(0, advisors.size())
                .filter(index -> wanted.test(advisors.get(index).getAdvice()))
                .findFirst()
                .orElse(-1);
    }

    private static void move(Advised proxy, int from, int to) {
        Advisor advisor = proxy.getAdvisors()[from];
        proxy.removeAdvisor(from);
        proxy.addAdvisor(to, advisor);
    }
}
