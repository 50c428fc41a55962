package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.baton.cli.Shell.Job;
import dev.baton.inspect.Inspector;
import dev.baton.testservers.redis.RedisServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DemoTest {
    @AutoClose
    private final Shell shell = new Shell();

    @Test
    void oversellsWithoutTheLockAndSellsExactlyWithIt() {
        Job demo = shell.baton("demo", "--stock", "1000", "--json");
        JsonObject report = demo.json();

        assertThat(report.getAsJsonObject("unlocked").get("oversold").getAsLong())
                .isPositive();
        assertThat(report.getAsJsonObject("locked").get("sold").getAsLong()).isEqualTo(1000);
        assertThat(report.getAsJsonObject("locked").get("left").getAsLong()).isZero();
        assertThat(demo.errors())
                .as("stderr, which is no terminal")
                .hasLineCount(1)
                .doesNotContain("\r", "\033");
        assertThat(shell.temp).isEmptyDirectory();
    }

    private boolean hasSoldSomething() {
        return Stream.of(shell.temp.toFile().listFiles())
                .anyMatch(directory -> new File(directory, "UNLOCKED.orders").length() > 0);
    }

    @Test
    void showsNoPasswordAndCleansUpOnCtrlC() throws Exception {
        try (RedisServer redis = RedisServer.start()) {
            redis.call("ACL", "SETUSER", "demo", "on", ">s3cret", "~*", "&*", "+@all");
            String store = Fixtures.unguarded("redis://demo:s3cret@" + redis.address());
            Job demo =
                    shell.baton("demo", "--store", store, "--stock", "1000000", "--processes", "2", "--threads", "1");
            demo.process().await("sell", this::hasSoldSomething);
            List<ProcessHandle> workers = ProcessHandle.of(demo.process().pid()).stream()
                    .flatMap(ProcessHandle::children)
                    .toList();
            assertThat(workers).hasSize(2);
            for (ProcessHandle worker : workers) {
                assertThat(Files.readString(Path.of("/proc/" + worker.pid() + "/cmdline")))
                        .doesNotContain("s3cret");
            }

            demo.signalGroup("INT");

            assertThat(demo.exits(130) + demo.errors()).doesNotContain("s3cret", "Exception");
            assertThat(workers).noneMatch(ProcessHandle::isAlive);
            assertThat(shell.temp).isEmptyDirectory();
            try (Inspector inspector = Fixtures.client(store).inspect()) {
                assertThat(inspector.locks("")).isEmpty();
            }
        }
    }
}
