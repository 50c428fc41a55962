package dev.baton.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.testservers.redis.RedisServer;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChildTest {

    @Test
    void aJvmKilledOutrightLeavesNoServerAndNoFile() {
        try (Child jvm = ChildJvm.start(FreezesAServer.class)) {
            String[] words = jvm.awaitLine("frozen").split(" ", 3);
            int port = Integer.parseInt(words[1]);
            Path scratch = Path.of(words[2]);
            assertThat(scratch).exists();

            jvm.signal("KILL");

            await().atMost(Duration.ofMinutes(1)).until(() -> !Files.exists(scratch));
            assertThatThrownBy(() -> new Socket(Ports.LOOPBACK, port).close()).isInstanceOf(SocketException.class);
        }
    }

    @Test
    void aChildThatEndsEarlyFailsTheWaitWithItsOutput() {
        try (Child child = Child.start(List.of("sh", "-c", "echo no such option >&2"))) {
            assertThatThrownBy(() -> child.awaitLine("ready")).hasMessageContaining("no such option");
        }
    }

    static final class FreezesAServer {
        private FreezesAServer() {}

        public static void main(String[] arguments) throws InterruptedException {
            RedisServer server = RedisServer.start();
            server.freeze();
            System.out.println("frozen " + server.port() + " " + ExitCleanup.INSTANCE.scratch());
            Thread.sleep(Long.MAX_VALUE);
        }
    }
}
