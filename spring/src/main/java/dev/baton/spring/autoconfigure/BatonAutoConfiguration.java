package dev.baton.spring.autoconfigure;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.BatonListener;
import dev.baton.spring.BatonCustomizer;
import dev.baton.spring.BatonLockRegistry;
import dev.baton.spring.internal.transaction.TransactionRule;
import java.time.Duration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.integration.support.locks.LockRegistry;

/** Provides the {@link Baton}, and the advice behind the annotations. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration",
            "org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration"
        })
@EnableConfigurationProperties(BatonProperties.class)
@Import({JobConfiguration.class, AdviceConfiguration.class, ObservabilityConfiguration.class})
public class BatonAutoConfiguration {
    @Bean
    @Lazy(false)
    BatonShutdown batonShutdown(Baton baton, ApplicationContext context) {
        return new BatonShutdown(baton, context);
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
            // A running job keeps its lock for as long as Spring would wait for that job.
            builder.shutdownGrace(spring.bind("spring.lifecycle.timeout-per-shutdown-phase", Duration.class)
                    .orElseGet(() -> Duration.ofSeconds(30)));
            properties.applyTo(builder);
            StoreChoice.applyTo(builder, properties, beans);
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
