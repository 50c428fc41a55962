package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.baton.cli.Shell.Job;
import dev.baton.inspect.Inspector;
import dev.baton.testservers.redis.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DemoTest {
    @AutoClose
    private final Shell shell = new Shell();

    @Test
    void oversellsWithoutTheLockAndSellsExactlyWithIt() {
        JsonObject report = shell.baton("demo", "--stock", "1000", "--json").json();

        assertThat(report.getAsJsonObject("unlocked").get("oversold").getAsLong())
                .isPositive();
        assertThat(report.getAsJsonObject("locked").get("sold").getAsLong()).isEqualTo(1000);
        assertThat(report.getAsJsonObject("locked").get("left").getAsLong()).isZero();
        assertThat(shell.temp).isEmptyDirectory();
    }

    @Test
    void showsNoPasswordAndCleansUpOnCtrlC() throws Exception {
        try (RedisServer redis = RedisServer.start()) {
            redis.call("ACL", "SETUSER", "demo", "on", ">s3cret", "~*", "&*", "+@all");
            String store = Fixtures.unguarded("redis://demo:s3cret@" + redis.address());
            Job demo =
                    shell.baton("demo", "--store", store, "--stock", "1000000", "--processes", "2", "--threads", "1");
            demo.printedOnStderr("no lock:");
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
