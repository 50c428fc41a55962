package dev.baton.spring.autoconfigure;

import dev.baton.Baton;
import dev.baton.StoreException;
import dev.baton.inspect.Inspector;
import dev.baton.spi.StoreStatus;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * The health indicator. It is up only while the store answers and grants locks. Boot 3 and Boot 4 have the same health
 * types in different packages, and one jar can be compiled against only one of them. So a proxy implements whichever is
 * present.
 */
final class BatonHealth implements FactoryBean<Object>, InvocationHandler {
    private static final String BEAN = "batonHealthIndicator";
    static final List<String> INDICATORS = List.of(
            "org.springframework.boot.health.contributor.HealthIndicator",
            "org.springframework.boot.actuate.health.HealthIndicator");

    private final Class<?> indicator;
    private final Baton baton;

    BatonHealth(Class<?> indicator, Baton baton) {
        this.indicator = indicator;
        this.baton = baton;
    }

    @Override
    public Class<?> getObjectType() {
        return indicator;
    }

    @Override
    public Object getObject() {
        return Proxy.newProxyInstance(indicator.getClassLoader(), new Class<?>[] {indicator}, this);
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }
        return method.getDeclaringClass() == Object.class
                ? method.invoke(this, arguments)
                : check(method.getReturnType());
    }

    private Object check(Class<?> health) throws ReflectiveOperationException {
        String status;
        Map<String, Object> details = new LinkedHashMap<>();
        try (Inspector inspector = baton.inspector()) {
            StoreStatus store = inspector.status();
            details.put("location", store.location());
            if (store.pausedFor().isZero()) {
                status = "UP";
            } else {
                status = "OUT_OF_SERVICE";
                details.put(
                        "reason",
                        "The store may have lost its locks, so it grants none until their holders have stopped");
                details.put("pausedForMillis", store.pausedFor().toMillis());
            }
        } catch (StoreException | IllegalStateException unusableOrClosed) {
            status = "DOWN";
            details.put("error", unusableOrClosed.toString());
        }
        Object builder = health.getMethod("status", String.class).invoke(null, status);
        builder.getClass().getMethod("withDetails", Map.class).invoke(builder, details);
        return builder.getClass().getMethod("build").invoke(builder);
    }

    /** Follows the conventions of {@code ConditionalOnEnabledHealthIndicator}, which is also in different packages. */
    record Registrar(Environment environment) implements ImportBeanDefinitionRegistrar {
        @Override
        public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
            boolean byDefault = environment.getProperty("management.health.defaults.enabled", Boolean.class, true);
            if (registry.containsBeanDefinition(BEAN)
                    || !environment.getProperty("management.health.baton.enabled", Boolean.class, byDefault)) {
                return;
            }
            INDICATORS.stream()
                    .filter(name -> ClassUtils.isPresent(name, null))
                    .findFirst()
                    .ifPresent(name ->
                            registry.registerBeanDefinition(BEAN, definition(ClassUtils.resolveClassName(name, null))));
        }

        private static RootBeanDefinition definition(Class<?> indicator) {
            RootBeanDefinition definition = new RootBeanDefinition(BatonHealth.class);
            definition.getConstructorArgumentValues().addIndexedArgumentValue(0, indicator);
            definition.getConstructorArgumentValues().addIndexedArgumentValue(1, new RuntimeBeanReference(Baton.class));
            definition.setAttribute(FactoryBean.OBJECT_TYPE_ATTRIBUTE, indicator);
            return definition;
        }
    }
}
