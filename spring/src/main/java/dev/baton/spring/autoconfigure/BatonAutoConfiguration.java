package dev.baton.spring.autoconfigure;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.BatonListener;
import dev.baton.spring.BatonCustomizer;
import dev.baton.spring.BatonLockRegistry;
import dev.baton.spring.internal.store.StoreChoice;
import dev.baton.spring.internal.transaction.TransactionRule;
import java.time.Duration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.integration.support.locks.LockRegistry;

/**
 * Provides the {@link Baton}, and the advice behind the annotations.
 *
 * <p>It has the lowest precedence. If it came earlier, Boot would move the transaction configurations forward with it,
 * ahead of the beans that their conditions look for.
 */
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration",
            "org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration"
        })
@EnableConfigurationProperties(BatonProperties.class)
@Import({JobAndCooldownConfiguration.class, AdviceConfiguration.class, ObservabilityConfiguration.class})
@ImportRuntimeHints(BatonRuntimeHints.class)
public class BatonAutoConfiguration {
    @Bean
    static UnknownProperties batonUnknownProperties(Environment environment) {
        return new UnknownProperties(environment);
    }

    /** Asking for the Baton makes this bean depend on it, and connects it at start-up even if other beans are lazy. */
    @Bean(ShutdownOrder.NAME)
    @Lazy(false)
    ShutdownOrder batonShutdownOrder(Baton baton, ConfigurableApplicationContext context) {
        return new ShutdownOrder(context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnMissingBean(Baton.class)
    static class Connection {
        /** Flyway refuses a schema that has tables but no history, so Baton's come after the migrations. */
        @Bean
        @DependsOnDatabaseInitialization
        Baton baton(
                ConfigurableListableBeanFactory beans,
                BatonProperties properties,
                Environment environment,
                TransactionRule transactions,
                ObjectProvider<BatonListener> listeners,
                ObjectProvider<BatonCustomizer> customizers) {
            BatonBuilder builder = Baton.builder().acquireHook(transactions);
            Binder spring = Binder.get(environment);
            spring.bind("spring.application.name", String.class).ifBound(builder::application);
            // At shutdown, Baton waits for a holder as long as Spring waits for a task.
            builder.shutdownGrace(spring.bind("spring.lifecycle.timeout-per-shutdown-phase", Duration.class)
                    .orElseGet(() -> Duration.ofSeconds(30)));
            properties.applyTo(builder);
            new StoreChoice(beans).applyTo(builder, properties.store(), properties.storeBean());
            listeners.orderedStream().forEach(builder::listener);
            customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
            return builder.connect();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(LockRegistry.class)
    static class Integration {
        @Bean
        @ConditionalOnMissingBean(LockRegistry.class)
        BatonLockRegistry batonLockRegistry(Baton baton) {
            return new BatonLockRegistry(baton);
        }
    }
}
