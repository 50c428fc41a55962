package dev.baton.spring.autoconfigure;

import dev.baton.Baton;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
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
record ShutdownOrder(Baton baton, ConfigurableApplicationContext context)
        implements ApplicationListener<ContextClosedEvent> {

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (!event.getApplicationContext().equals(context)) {
            return;
        }
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        for (String batonName : beans.getBeanNamesForType(Baton.class, false, false)) {
            // Executors go first, so that their tasks find the annotated beans still in working order.
            registerDependents(beans, batonName, ShutdownOrder::isExecutor);
            registerDependents(beans, batonName, ShutdownOrder::hasAnnotatedMethods);
        }
    }

    private static void registerDependents(
            ConfigurableListableBeanFactory beans, String batonName, Predicate<@Nullable Object> usesLocks) {
        for (String name : beans.getSingletonNames()) {
            if (usesLocks.test(beans.getSingleton(name))) {
                beans.registerDependentBean(batonName, name);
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
