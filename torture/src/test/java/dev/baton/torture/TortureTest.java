package dev.baton.torture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.torture.check.Rule;
import dev.baton.torture.faults.StoreKind;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the command as a user would. A failed run's history and timeline stay in target/runs. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "The history needs one monotonic clock for all processes")
@Execution(ExecutionMode.CONCURRENT)
class TortureTest {
    /** More at once would starve each other of CPU, and break the rule of progress for that reason alone. */
    private static final Semaphore RUNS_AT_ONCE = new Semaphore(2, true);

    private final StringWriter output = new StringWriter();

    @ParameterizedTest
    @EnumSource
    void thePromisesHoldThroughOneShortSeed(StoreKind store) {
        int status = torture("--store " + store + " --seed 1 --seconds 10");

        assertThat(status).as(output.toString()).isZero();
        assertThat(output.toString())
                .containsPattern("no violation .* Holds: \\d{2,} .* Faults: [1-9].* Fenced writes: [1-9]");
        Path folder = Path.of("target/runs", store + "-1");
        assertThat(folder.resolve("timeline.html")).content().contains("\"ledger\"");
        assertThat(folder.resolve("history.txt"))
                .content()
                .containsPattern("skewSeconds\":" + (store.isEmbedded() ? "0" : "-?\\d{3,}"));
    }

    @ParameterizedTest
    @CsvSource({
        "redis, plain-lock, 'freeze-worker,restart-empty', EXCLUSION",
        "redis, no-guard, 'freeze-worker,restart-empty', EXCLUSION",
        "redis, no-fence, freeze-worker, WRITES",
        "postgresql-replica, no-guard, 'freeze-worker,failover-with-replication-stalled', EXCLUSION",
        "mariadb-replica, no-guard, 'freeze-worker,failover-with-replication-stalled', EXCLUSION",
    })
    void theCheckerCatchesAMissingProtection(String store, String sabotage, String faults, Rule broken) {
        int status =
                torture("--store " + store + " --seed 2 --seconds 120 --sabotage " + sabotage + " --faults " + faults);

        assertThat(status).as(output.toString()).isOne();
        assertThat(output.toString()).contains(broken.breach(), "seed 2: FAILED", "freeze-worker on");
    }

    @Test
    void anUnknownFaultIsAnsweredWithTheKnownOnes() {
        assertThat(torture("--store SQLite --faults partition")).isEqualTo(2);
        assertThat(output.toString()).contains("The faults of sqlite are kill-worker, freeze-worker, heap-pressure");
    }

    @Test
    void aFolderThatCannotBeMadeIsWrongUsage() {
        assertThat(torture("--store sqlite --out pom.xml")).isEqualTo(2);
        assertThat(output.toString()).contains("Cannot make the run's folder in pom.xml");
    }

    private int torture(String arguments) {
        // These servers need so much CPU that they run alone.
        int permits = arguments.matches(".*(mongodb|etcd|kubernetes).*") ? 2 : 1;
        RUNS_AT_ONCE.acquireUninterruptibly(permits);
        try (PrintWriter writer = new PrintWriter(output)) {
            return Torture.commandLine().setOut(writer).setErr(writer).execute(arguments.split(" "));
        } finally {
            RUNS_AT_ONCE.release(permits);
            System.out.print(output);
        }
    }
}
