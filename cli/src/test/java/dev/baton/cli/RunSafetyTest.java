package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.cli.Shell.Job;
import dev.baton.testkit.Child;
import dev.baton.testkit.servers.Route;
import dev.baton.testservers.redis.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Whatever happens to {@code baton run}, the next holder finds nothing of its command. All on the default lease. */
@Execution(ExecutionMode.CONCURRENT)
class RunSafetyTest {
    private static final RedisServer REDIS = RedisServer.start();

    private static final Baton NEXT = Baton.connect(Fixtures.unguarded(REDIS.uri()));

    private final String name = UUID.randomUUID().toString();
    private final String store = Fixtures.unguarded(REDIS.uri());

    @AutoClose
    private final Shell shell = new Shell();

    private CompletableFuture<String> successor;

    @AfterAll
    static void stop() {
        NEXT.close();
        REDIS.close();
    }

    @Test
    void whenItIsKilled() {
        holderOn(store).process().signal("KILL");

        assertThat(successor.join()).isEqualTo("alone\n");
    }

    @Test
    void whenItsProcessGroupIsKilled() {
        holderOn(store).signalGroup("KILL");

        assertThat(successor.join()).isEqualTo("alone\n");
    }

    @Test
    void whenBothItsJvmsAreKilled() {
        long pid = holderOn(store).process().pid();
        Child.run(List.of("bash", "-c", "kill -9 " + watchdogOf(pid).pid() + " " + pid));

        assertThat(successor.join()).isEqualTo("alone\n");
    }

    @Test
    void whenEveryWatchdogIsKilledAndAChildHasNoMarks() {
        Job holder = start(store, "exec 8>alive && flock 8; env -i sh -c 'echo started; exec sleep 200' 7<&-; true");
        ProcessHandle watchdog = watchdogOf(holder.process().pid());
        Child.run(List.of(
                "bash", "-c", "kill -9 " + watchdog.parent().orElseThrow().pid() + " " + watchdog.pid()));

        holder.exits(74);
        assertThat(shell.script(Fixtures.SUCCESSOR).exits(0)).isEqualTo("alone\n");
    }

    private static ProcessHandle watchdogOf(long pid) {
        return ProcessHandle.of(pid).stream()
                .flatMap(ProcessHandle::descendants)
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void whenItIsFrozen() {
        Job holder = holderOn(store);
        holder.process().signal("STOP");

        assertThat(successor.join()).isEqualTo("alone\n");
        holder.process().signal("CONT");
        holder.exits(74);
    }

    @Test
    void whenItIsCutOff() {
        try (Route route = REDIS.route()) {
            Job holder = holderOn(Fixtures.unguarded(route.uri()));
            route.stall();

            assertThat(successor.join()).isEqualTo("alone\n");
            holder.exits(74);
            assertThat(holder.errors()).contains("lost").doesNotContain("Exception");
        }
    }

    @Test
    void whenTheCommandLeavesChildrenBehind() {
        Job holder = holderOn(store);
        holder.process().send("");

        assertThat(successor.join()).isEqualTo("alone\n");
        holder.exits(0);
        assertThat(holder.errors()).contains("left running");
    }

    @Test
    void butAHealthyCommandOutlastsTheLease() {
        Job run = start(store, "echo started; sleep 12; echo done");

        assertThat(run.exits(0)).isEqualTo("started\ndone\n");
    }

    private Job holderOn(String uri) {
        Job holder = start(uri, Fixtures.STUBBORN + "read -r _");
        successor = NEXT.lock(name)
                .acquireAsync(Duration.ofMinutes(2))
                .thenApplyAsync(
                        hold -> {
                            try (hold) {
                                return shell.script(Fixtures.SUCCESSOR).exits(0);
                            }
                        },
                        task -> new Thread(task).start());
        return holder;
    }

    /** The tests wait side by side, but take turns to start their JVMs, which would starve each other. */
    private Job start(String uri, String script) {
        synchronized (RunSafetyTest.class) {
            return shell.baton("run", name, "--store", uri, "--", "sh", "-c", script)
                    .printed("started");
        }
    }
}
