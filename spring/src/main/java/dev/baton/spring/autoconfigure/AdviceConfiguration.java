package dev.baton.spring.autoconfigure;

import static org.springframework.beans.factory.config.BeanDefinition.ROLE_INFRASTRUCTURE;

import dev.baton.Baton;
import dev.baton.spring.WithLock;
import dev.baton.spring.internal.advice.AnnotationAdvisor;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.lock.LockInterceptor;
import dev.baton.spring.internal.lock.LockedMethod;
import dev.baton.spring.internal.transaction.CommitGuard;
import dev.baton.spring.internal.transaction.FenceInterceptor;
import dev.baton.spring.internal.transaction.RefuseOrJoin;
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

/** The advice. Without AspectJ, Spring applies only advisors that have the infrastructure role. */
@Configuration(proxyBeanMethods = false)
@Import(AdviceConfiguration.Proxies.class)
class AdviceConfiguration {
    private static final String SPRING_TX = "org.springframework.transaction.support.TransactionSynchronizationManager";

    private AdviceConfiguration() {}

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
                SingletonSupplier.of(() -> beans.getBean(Baton.class))::obtain,
                SingletonSupplier.of(() -> beans.getBean(TransactionRule.class))::obtain,
                SingletonSupplier.of(() -> beans.getBean(BatonProperties.class).parsedDefaultWait())::obtain);
        return AnnotationAdvisor.outsideTransaction(WithLock.class, advice, beans, 1);
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = {"dev.baton.jdbc.JdbcFence", "org.springframework.jdbc.core.JdbcTemplate"})
    static Advisor batonFenceAdvisor(MethodCache<WithLock, LockedMethod> methods) {
        return AnnotationAdvisor.insideTransaction(
                WithLock.class, new FenceInterceptor(call -> methods.get(call).fenced));
    }

    @Bean
    @Role(ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = SPRING_TX)
    static CommitGuard batonCommitGuard() {
        return new CommitGuard();
    }

    @Bean
    @ConditionalOnClass(name = SPRING_TX)
    static TransactionRule batonTransactionRule(BatonProperties properties) {
        return new RefuseOrJoin(properties.joinTransactions());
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
