package dev.baton.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Candidacy;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PrimitivesTest {
    @AutoClose
    private final Baton baton = Baton.connect("mem:" + UUID.randomUUID());

    private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
    private final Primitives examples = new Primitives(baton, line -> log.add(line.replaceAll("\\d+", "N")));

    @Test
    void thePrimitivesRunAndLeaveNothingHeld() throws Exception {
        examples.fairLock();
        examples.readWriteLock();
        examples.multiLock();
        examples.semaphore();
        examples.resizableSemaphore();
        examples.batcher("A7");
        examples.latch();

        assertThat(log)
                .containsExactly(
                        "served in turn, with ticket N",
                        "rewriting the prices with token N",
                        "reading them beside other readers",
                        "paying from the account with token N",
                        "exporting on two of three lanes while valid: true",
                        "calling the partner, with a capacity of N",
                        "selling to N buyers in one transaction",
                        "receipt for AN",
                        "both parts are in");
        assertThat(baton.inspector().locks("")).isEmpty();
    }

    @Test
    void theElectionHasATerm() throws Exception {
        try (Candidacy candidacy = examples.election()) {
            assertThat(log.take()).isEqualTo("leading with token N");
            assertThat(candidacy.isLeader()).isTrue();
        }
        assertThat(log).containsExactly("no longer leading");
    }

    @Test
    void theJobsRunOnce() {
        Instant tick = Instant.now();

        examples.job(tick);
        examples.job(tick);
        examples.jobResult(tick);

        assertThat(log)
                .containsExactly(
                        "sending the invoices",
                        "cleaning up",
                        "skipped because it has already been started for this tick or period");
    }

    @Test
    void theCooldownStopsTheSecondClick() {
        examples.cooldown("A7");
        examples.cooldown("A7");

        assertThat(log).containsExactly("submitting", "already submitted; try again in N s");
    }
}
