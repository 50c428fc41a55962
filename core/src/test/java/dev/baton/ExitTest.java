package dev.baton;

import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.memory.MemoryServer;
import dev.baton.spi.Store;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A program that ends without closing its Baton must not leave a released lock in the store. */
@Timeout(60)
class ExitTest {
    @Test
    void theJvmExitsOnlyAfterAnAsynchronousReleaseIsConfirmed() throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Application.class.getName())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("The release is confirmed");
    }

    static final class Application {
        public static void main(String[] args) throws Exception {
            Baton baton = Baton.builder()
                    .store(context -> withSlowReleases(new MemoryServer(InstantSource.system()).open(context)))
                    .requestTimeout(Duration.ofSeconds(30))
                    .connect();
            baton.lock("x").acquire(Duration.ZERO).closeAsync();
            System.exit(0);
        }

        private static Store withSlowReleases(Store real) {
            return (Store) Proxy.newProxyInstance(
                    Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                        Object reply = method.invoke(real, arguments);
                        return method.getName().equals("release")
                                ? ((CompletableFuture<?>) reply)
                                        .thenRunAsync(
                                                () -> System.out.println("The release is confirmed"),
                                                delayedExecutor(500, TimeUnit.MILLISECONDS))
                                : reply;
                    });
        }
    }
}
