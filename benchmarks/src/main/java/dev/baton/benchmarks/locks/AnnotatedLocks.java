package dev.baton.benchmarks.locks;

import dev.baton.spring.Cooldown;
import dev.baton.spring.RunOnce;
import dev.baton.spring.WithLock;
import dev.baton.spring.autoconfigure.BatonAutoConfiguration;
import java.util.List;
import java.util.Map;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.scheduling.annotation.Scheduled;

/** Baton through its Spring Boot starter: a proxy, and a key expression that is evaluated on each call. */
public final class AnnotatedLocks implements Locks {
    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final Service service;

    @ImportAutoConfiguration({AopAutoConfiguration.class, BatonAutoConfiguration.class})
    static class Application {}

    /** The annotated methods. */
    public static class Service {
        @WithLock("'stock:' + #p0")
        public void locked(String name, Runnable body) {
            body.run();
        }

        @WithLock("#p0")
        public void lockAll(List<String> names) {}

        @Cooldown(value = "#p0", period = "1s")
        public void startCooldown(String name) {}

        @RunOnce("benchmark")
        @Scheduled(fixedRate = 1) // Scheduling is not enabled, so only direct calls arrive.
        public void runJob() {}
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

    public Service service() {
        return service;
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
