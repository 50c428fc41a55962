package dev.baton.benchmarks.locks;

import dev.baton.spring.WithLock;
import dev.baton.spring.autoconfigure.BatonAutoConfiguration;
import java.util.Map;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** Baton through its Spring Boot starter: a proxy, and a key expression that is evaluated on each call. */
public final class AnnotatedLocks implements Locks {
    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final Service service;

    @ImportAutoConfiguration({AopAutoConfiguration.class, BatonAutoConfiguration.class})
    static class Application {}

    static class Service {
        @WithLock("'stock:' + #p0")
        public void locked(String name, Runnable body) {
            body.run();
        }
    }

    public AnnotatedLocks(String uri) {
        context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("benchmark", Map.of("baton.store", uri)));
        context.register(Application.class, Service.class);
        context.refresh();
        service = context.getBean(Service.class);
        if (!AopUtils.isAopProxy(service)) {
            throw new IllegalStateException("The annotation would not lock anything");
        }
    }

    @Override
    public void hold(Mode mode, String name, Body body) {
        service.locked(name, body);
    }

    @Override
    public void close() {
        context.close();
    }
}
