package dev.baton.spring.autoconfigure;

import static org.springframework.beans.factory.config.BeanDefinition.ROLE_INFRASTRUCTURE;

import dev.baton.Baton;
import dev.baton.spring.RunOnce;
import dev.baton.spring.WithLock;
import dev.baton.spring.internal.advice.AnnotationAdvisor;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.job.JobInterceptor;
import dev.baton.spring.internal.job.ScheduledJob;
import dev.baton.spring.internal.lock.LockedMethod;
import dev.baton.spring.internal.observation.Observations;
import dev.baton.spring.internal.startup.StartupCheck;
import org.springframework.aop.Advisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.util.function.SingletonSupplier;

/** The advice behind {@link RunOnce}, and the checks at start-up. */
@Configuration(proxyBeanMethods = false)
class JobConfiguration {
    private JobConfiguration() {}

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static Observations batonObservations(BeanFactory beans) {
        return new Observations(beans);
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static MethodCache<RunOnce, ScheduledJob> batonScheduledJobs(ConfigurableListableBeanFactory beans) {
        return new MethodCache<>(RunOnce.class, (method, job) -> ScheduledJob.of(method, job, beans));
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static Advisor batonJobAdvisor(MethodCache<RunOnce, ScheduledJob> jobs, BeanFactory beans) {
        JobInterceptor advice =
                new JobInterceptor(jobs, SingletonSupplier.of(() -> beans.getBean(Baton.class))::obtain);
        return AnnotationAdvisor.outsideTransaction(RunOnce.class, advice, beans, 2);
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static StartupCheck batonStartupCheck(
            MethodCache<WithLock, LockedMethod> batonLockedMethods,
            MethodCache<RunOnce, ScheduledJob> batonScheduledJobs,
            ConfigurableListableBeanFactory beans) {
        return new StartupCheck(batonLockedMethods, batonScheduledJobs, beans);
    }
}
