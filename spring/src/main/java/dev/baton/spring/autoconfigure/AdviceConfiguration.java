package dev.baton.spring.autoconfigure;

import static org.springframework.beans.factory.config.BeanDefinition.ROLE_INFRASTRUCTURE;

import dev.baton.Baton;
import dev.baton.spring.WithLock;
import dev.baton.spring.internal.advice.AnnotationAdvisor;
import dev.baton.spring.internal.advice.AsyncMethods;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.database.AdvisorySupport;
import dev.baton.spring.internal.lock.LockInterceptor;
import dev.baton.spring.internal.lock.LockedMethod;
import dev.baton.spring.internal.observation.Observations;
import dev.baton.spring.internal.reactive.ReactiveTransactionGuard;
import dev.baton.spring.internal.transaction.FenceInterceptor;
import dev.baton.spring.internal.transaction.JoinOrRefuse;
import dev.baton.spring.internal.transaction.TransactionGuard;
import dev.baton.spring.internal.transaction.TransactionRule;
import org.springframework.aop.Advisor;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.Role;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.function.SingletonSupplier;

/** The advice behind {@link WithLock}. Without AspectJ, Spring applies only advisors that have the infrastructure role. */
@Configuration(proxyBeanMethods = false)
@Import(AdviceConfiguration.Proxies.class)
class AdviceConfiguration {
    private static final String SPRING_TX = "org.springframework.transaction.support.TransactionSynchronizationManager";
    private static final String BATON_REACTOR = "dev.baton.reactor.ReactorLocks";

    private AdviceConfiguration() {}

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static AsyncMethods batonAsyncMethods(BeanFactory beans) {
        return new AsyncMethods(beans);
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static MethodCache<WithLock, LockedMethod> batonLockedMethods(ConfigurableListableBeanFactory beans) {
        return new MethodCache<>(WithLock.class, (method, lock) -> new LockedMethod(method, lock, beans));
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    static Advisor batonLockAdvisor(MethodCache<WithLock, LockedMethod> methods, BeanFactory beans) {
        LockInterceptor advice = new LockInterceptor(
                methods,
                () -> new LockInterceptor.Services(
                        beans.getBean(Baton.class),
                        beans.getBean(TransactionRule.class),
                        beans.getBean(Observations.class),
                        beans.getBean(AsyncMethods.class),
                        beans.getBean(BatonProperties.class).parsedDefaultWait()));
        return AnnotationAdvisor.outsideTransaction(WithLock.class, advice, beans, 1);
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = {"dev.baton.jdbc.JdbcFence", "org.springframework.jdbc.core.JdbcTemplate"})
    static Advisor batonFenceAdvisor(MethodCache<WithLock, LockedMethod> methods) {
        return AnnotationAdvisor.insideTransaction(
                AnnotationAdvisor.having(WithLock.class),
                new FenceInterceptor(call -> methods.get(call).isFenced()));
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = SPRING_TX)
    static TransactionGuard batonTransactionGuard(BeanFactory beans) {
        return new TransactionGuard(SingletonSupplier.of(() -> beans.getBean(JoinOrRefuse.class))::obtain);
    }

    @Bean
    @ConditionalOnClass(name = SPRING_TX)
    static AdvisorySupport batonAdvisorySupport(BatonProperties properties) {
        return new AdvisorySupport(properties.namespace(), properties.parsedDefaultWait());
    }

    @Bean
    @ConditionalOnClass(name = SPRING_TX)
    static JoinOrRefuse batonTransactionRule(BeanFactory beans, AdvisorySupport support, BatonProperties properties) {
        return new JoinOrRefuse(beans, support, properties.joinTransactions());
    }

    /** Has the order of the lock's advice, and is inside it because it is registered later. */
    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = {SPRING_TX, BATON_REACTOR})
    static Advisor batonOuterReactiveTransactionAdvisor(BeanFactory beans) {
        ReactiveTransactionGuard guard = new ReactiveTransactionGuard(beans);
        return AnnotationAdvisor.outsideTransaction(guard::appliesTo, guard.outside(), beans, 1);
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = {SPRING_TX, BATON_REACTOR})
    static Advisor batonInnerReactiveTransactionAdvisor(BeanFactory beans) {
        ReactiveTransactionGuard guard = new ReactiveTransactionGuard(beans);
        return AnnotationAdvisor.insideTransaction(guard::appliesTo, guard.inside());
    }

    @Bean
    @ConditionalOnMissingClass(SPRING_TX)
    static TransactionRule batonNoTransactions() {
        return new TransactionRule() {};
    }

    /** The annotations must not fall silent under {@code spring.aop.auto=false}. */
    static class Proxies implements ImportBeanDefinitionRegistrar {
        @Override
        public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
            AopConfigUtils.registerAutoProxyCreatorIfNecessary(registry);
        }
    }
}
