package dev.baton.spring.autoconfigure;

import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/**
 * Keeps the Baton open until everything that may still take a lock has finished. Spring destroys a bean after the beans
 * that depend on it, but knows only about injection. So this adds the executors, which finish their queued tasks while
 * they are destroyed, and the beans that have annotated methods.
 */
final class ShutdownOrder implements ApplicationListener<ContextClosedEvent>, DisposableBean {
    /**
     * This bean depends on the Baton, and the others are made to depend on this bean. If they depended on the Baton
     * directly, Spring 6.1 would hide it from their first call, because its destruction would already have begun.
     */
    static final String NAME = "batonShutdownOrder";

    private final ConfigurableApplicationContext context;

    ShutdownOrder(ConfigurableApplicationContext context) {
        this.context = context;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            // Executors go first, so that their tasks find the annotated beans still in working order.
            registerDependents(ShutdownOrder::isExecutor);
            registerDependents(ShutdownOrder::hasAnnotatedMethods);
        }
    }

    /** There is nothing to do. Being disposable gives this bean a place before the Baton in the order of destruction. */
    @Override
    public void destroy() {}

    private void registerDependents(Predicate<@Nullable Object> usesLocks) {
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        for (String name : beans.getSingletonNames()) {
            if (usesLocks.test(beans.getSingleton(name))) {
                beans.registerDependentBean(NAME, name);
            }
        }
    }

    private static boolean isExecutor(@Nullable Object bean) {
        return bean instanceof Executor || bean instanceof ExecutorConfigurationSupport;
    }

    private static boolean hasAnnotatedMethods(@Nullable Object bean) {
        return bean instanceof Advised proxy
                && Arrays.stream(proxy.getAdvisors())
                        .anyMatch(advisor ->
                                advisor.getAdvice().getClass().getName().startsWith("dev.baton.spring."));
    }
}
