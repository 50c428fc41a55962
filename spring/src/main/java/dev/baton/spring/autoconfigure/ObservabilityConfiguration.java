package dev.baton.spring.autoconfigure;

import dev.baton.Baton;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Metrics, health and the endpoint, each only if the application has the libraries for it. */
@Configuration(proxyBeanMethods = false)
@Import(BatonHealth.Registrar.class)
class ObservabilityConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class Metrics {
        @Bean
        BatonMetrics batonMetrics(ObjectProvider<Baton> baton) {
            return new BatonMetrics(baton);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class Endpoint {
        @Bean
        @ConditionalOnMissingBean
        @ConditionalOnAvailableEndpoint
        BatonEndpoint batonEndpoint(Baton baton) {
            return new BatonEndpoint(baton);
        }
    }
}
