package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import dev.baton.redis.RedisStores;
import dev.baton.spring.autoconfigure.BatonAutoConfiguration;
import dev.baton.spring.internal.store.RedisProperties;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.generate.NameGenerator;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.javapoet.ClassName;

/** Runs Spring's AOT processing on an application, and checks the hints that a native image would be built from. */
class Boot4NativeImageTest {
    private static final RuntimeHints HINTS = new RuntimeHints();

    public record Customer(String id) {}

    public record Order(Customer customer) {}

    public record Form(String key) {}

    public static class Shop {
        @WithLock("'customer:' + #order.customer.id.toLowerCase()")
        public void buy(Order order) {}

        @Cooldown(value = "#form.key", period = "1s")
        public void submit(Form form) {}
    }

    @BeforeAll
    static void process() {
        var generation = new DefaultGenerationContext(
                new NameGenerator(ClassName.get(Shop.class)), new InMemoryGeneratedFiles(), HINTS);
        try (var context = new AnnotationConfigApplicationContext()) {
            context.register(Shop.class, BatonAutoConfiguration.class);
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
        }
    }

    @Test
    void includesEveryScriptAndServiceFileOfTheStores() throws IOException {
        Resource[] all = new PathMatchingResourcePatternResolver().getResources("classpath*:dev/baton/**/*.*");
        List<String> files = Arrays.stream(all)
                .map(Resource::getDescription)
                .map(path -> path.substring(path.lastIndexOf("dev/baton/")).replace("]", ""))
                .filter(path -> !path.endsWith(".class") && !path.contains("/test"))
                .toList();

        assertThat(files).anyMatch(path -> path.endsWith(".lua")).anyMatch(path -> path.endsWith(".sql"));
        assertThat(files).allMatch(path -> resource().forResource(path).test(HINTS));
        assertThat(resource().forResource("META-INF/services/dev.baton.spi.StoreProvider"))
                .accepts(HINTS);
    }

    @Test
    void includesWhatANameExpressionReads() {
        assertThat(reflection().onMethodInvocation(Order.class, "customer")).accepts(HINTS);
        assertThat(reflection().onMethodInvocation(Customer.class, "id")).accepts(HINTS);
        assertThat(reflection().onMethodInvocation(Form.class, "key")).accepts(HINTS);
        assertThat(reflection().onMethodInvocation(String.class, "strip")).accepts(HINTS);
    }

    @Test
    void includesTheProxiesAndTheClassesThatAreFoundByName() throws Exception {
        try (var app = App.inMemory().start()) {
            Class<?> indicator = app.getBean("batonHealthIndicator").getClass().getInterfaces()[0];
            Class<?> health = indicator.getMethod("health").getReturnType();
            Class<?> builder = health.getMethod("status", String.class).getReturnType();
            Object lock = app.getBean(BatonLockRegistry.class).obtain("a");

            assertThat(proxies().forInterfaces(indicator)).accepts(HINTS);
            assertThat(reflection().onMethodInvocation(health.getMethod("status", String.class)))
                    .accepts(HINTS);
            assertThat(reflection().onMethodInvocation(builder, "withDetails")).accepts(HINTS);
            if (Proxy.isProxyClass(lock.getClass())) {
                assertThat(proxies().forInterfaces(lock.getClass().getInterfaces()))
                        .accepts(HINTS);
            }
        }
        assertThat(reflection().onType(RedisStores.class)).accepts(HINTS);
        assertThat(reflection().onType(RedisProperties.class)).accepts(HINTS);
    }
}
