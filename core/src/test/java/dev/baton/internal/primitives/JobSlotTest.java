package dev.baton.internal.primitives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.JobRun.Outcome;
import dev.baton.Owner;
import dev.baton.internal.codec.JobState;
import dev.baton.spi.Cell;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JobSlotTest {
    private static final long MINUTE = 60_000;

    @Test
    void aSchedulerWithJitterLosesNoPeriodAndRunsNoneEarly() {
        Random random = new Random(1);
        long last = MINUTE;
        for (int minute = 2; minute < 10_000; minute++) {
            Cell cell = cell(last, Outcome.SUCCEEDED, minute * MINUTE + random.nextInt(3000), 0);

            JobSlot slot = JobSlot.next(cell, MINUTE, false);

            assertThat(slot.isOpen(cell)).isTrue();
            assertThat(slot.tick()).isGreaterThanOrEqualTo(last + MINUTE);
            last = slot.tickToRecord(cell(last, Outcome.SUCCEEDED, slot.tick() + 20, 0));
        }
    }

    @Test
    void aCallInTheMiddleOfAPeriodOnlyRepeatsAnUnfinishedRunAndOnlyIfAsked() {
        Cell finished = cell(MINUTE, Outcome.FAILED, MINUTE + 30_000, 0);
        Cell unfinished = cell(MINUTE, Outcome.RUNNING, MINUTE + 30_000, 0);

        assertThat(JobSlot.next(finished, MINUTE, true).isOpen(finished)).isFalse();
        assertThat(JobSlot.next(unfinished, MINUTE, false).isOpen(unfinished)).isFalse();
        assertThat(JobSlot.next(unfinished, MINUTE, true).isOpen(unfinished)).isTrue();
        assertThat(JobSlot.next(unfinished, MINUTE, true).tickToRecord(unfinished))
                .isEqualTo(MINUTE);
    }

    @Test
    void aTickFromBeforeTheStoreMayHaveForgottenDoesNotRun() {
        Cell afterFailover = cell(MINUTE, Outcome.SUCCEEDED, 3 * MINUTE, 2 * MINUTE + 500);

        assertThat(JobSlot.at(Instant.ofEpochMilli(2 * MINUTE), false).isOpen(afterFailover))
                .isFalse();
        assertThat(JobSlot.at(Instant.ofEpochMilli(3 * MINUTE), false).isOpen(afterFailover))
                .isTrue();
    }

    private static Cell cell(long tick, Outcome outcome, long now, long remembersSince) {
        String value = new JobState(tick, tick, new Owner("a", "h", 1, "t"), 1024, outcome).write();
        return new Cell("job:x", value, Instant.ofEpochMilli(now), Instant.ofEpochMilli(remembersSince));
    }
}
