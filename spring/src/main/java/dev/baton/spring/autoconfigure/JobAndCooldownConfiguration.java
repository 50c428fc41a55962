package dev.baton.spring.autoconfigure;

import static org.springframework.beans.factory.config.BeanDefinition.ROLE_INFRASTRUCTURE;

import dev.baton.Baton;
import dev.baton.spring.Cooldown;
import dev.baton.spring.RunOnce;
import dev.baton.spring.WithLock;
import dev.baton.spring.internal.advice.AnnotationAdvisor;
import dev.baton.spring.internal.advice.AsyncMethods;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.cooldown.CooldownInterceptor;
import dev.baton.spring.internal.cooldown.CooldownMethod;
import dev.baton.spring.internal.job.JobInterceptor;
import dev.baton.spring.internal.job.ScheduledJob;
import dev.baton.spring.internal.job.Standbys;
import dev.baton.spring.internal.lock.LockedMethod;
import dev.baton.spring.internal.observation.Observations;
import dev.baton.spring.internal.startup.StartupCheck;
import java.util.function.Supplier;
import org.springframework.aop.Advisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.util.function.SingletonSupplier;

/** The advice behind {@link RunOnce} and {@link Cooldown}, and the checks of all annotations at start-up. */
@Configuration(proxyBeanMethods = false)
class JobAndCooldownConfiguration {
    /** This is outside Spring Retry and Resilience4j, whose default orders are just below the transaction's. */
    private static final int OUTSIDE_RETRIES = 100;

    private JobAndCooldownConfiguration() {}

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
    static Standbys batonStandbys(ApplicationContext context) {
        return new Standbys(context);
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static Advisor batonJobAdvisor(
            MethodCache<RunOnce, ScheduledJob> jobs,
            Standbys standbys,
            AsyncMethods asyncMethods,
            Observations observations,
            BeanFactory beans) {
        JobInterceptor advice = new JobInterceptor(jobs, batonIn(beans), standbys, asyncMethods, observations);
        return AnnotationAdvisor.outsideTransaction(RunOnce.class, advice, beans, OUTSIDE_RETRIES + 1);
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static MethodCache<Cooldown, CooldownMethod> batonCooldownMethods(ConfigurableListableBeanFactory beans) {
        return new MethodCache<>(Cooldown.class, (method, cooldown) -> CooldownMethod.of(method, cooldown, beans));
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static Advisor batonCooldownAdvisor(
            MethodCache<Cooldown, CooldownMethod> methods,
            AsyncMethods asyncMethods,
            Observations observations,
            BeanFactory beans) {
        CooldownInterceptor advice = new CooldownInterceptor(methods, batonIn(beans), asyncMethods, observations);
        return AnnotationAdvisor.outsideTransaction(Cooldown.class, advice, beans, OUTSIDE_RETRIES);
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static RetryOrder batonRetryOrder() {
        return new RetryOrder();
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static StartupCheck batonStartupCheck(
            MethodCache<WithLock, LockedMethod> batonLockedMethods,
            MethodCache<RunOnce, ScheduledJob> batonScheduledJobs,
            MethodCache<Cooldown, CooldownMethod> batonCooldownMethods,
            ConfigurableListableBeanFactory beans) {
        return new StartupCheck(batonLockedMethods, batonScheduledJobs, batonCooldownMethods, beans);
    }

    private static Supplier<Baton> batonIn(BeanFactory beans) {
        return SingletonSupplier.of(() -> beans.getBean(Baton.class))::obtain;
    }
}
