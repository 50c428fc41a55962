package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.spring.autoconfigure.BatonAutoConfiguration;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Runs an application on a class path from which the optional dependencies are really missing. */
class OptionalDependenciesTest {
    private static final String REQUIRED = "spring-(core|jcl|beans|aop|context|expression|boot|boot-autoconfigure)"
            + "|commons-logging|slf4j-api|jspecify|micrometer-(commons|observation)";

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "spring-(tx|jdbc)", "spring-(tx|orm)|jakarta.persistence-api"})
    void locksWithOnly(String more) throws Exception {
        assertThat(run(more, "mem:")).isEqualTo("locked");
    }

    @Test
    void aMissingStoreModuleIsNamed() throws Exception {
        assertThat(run("spring-(tx|jdbc)", "")).contains("add the dependency dev.baton:baton-jdbc");
    }

    public static class Application implements Function<String, String> {
        @Override
        public String apply(String store) {
            try (var context = new AnnotationConfigApplicationContext()) {
                context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource("test", Map.of("baton.store", store)));
                if (store.isEmpty()) {
                    context.register(DriverManagerDataSource.class);
                }
                context.register(Service.class, BatonAutoConfiguration.class);
                context.refresh();
                return context.getBean(Service.class).work();
            } catch (RuntimeException failure) {
                return NestedExceptionUtils.getMostSpecificCause(failure).toString();
            }
        }
    }

    static class Service {
        @WithLock("'optional'")
        String work() {
            return CurrentHold.get().isValid() ? "locked" : "lost";
        }
    }

    @SuppressWarnings("unchecked")
    private static String run(String more, String store) throws Exception {
        List<URL> kept = new ArrayList<>();
        for (Class<?> own : List.of(Baton.class, WithLock.class, Application.class)) {
            kept.add(own.getProtectionDomain().getCodeSource().getLocation());
        }
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (Path.of(entry).getFileName().toString().matches("(" + REQUIRED + "|" + more + ")-\\d.*")) {
                kept.add(Path.of(entry).toUri().toURL());
            }
        }
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (var loader = new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(loader);
            Object application = loader.loadClass(Application.class.getName())
                    .getConstructor()
                    .newInstance();
            return ((Function<String, String>) application).apply(store);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
