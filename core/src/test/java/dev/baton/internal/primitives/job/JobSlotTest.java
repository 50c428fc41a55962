package dev.baton.internal.primitives.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.JobResult;
import dev.baton.JobRun.Outcome;
import dev.baton.internal.codec.JobState;
import dev.baton.internal.codec.StoredOwner;
import dev.baton.spi.Cell;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules for when a job may run, on a clock that the test sets. */
class JobSlotTest {
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;

    private @Nullable JobState last;

    /** Calls the job as {@code runOncePer} does, and returns whether it ran. */
    private boolean call(long period, long now) {
        Cell cell = cell(now, 0);
        JobSlot slot = JobSlot.next(cell, period, false);
        if (slot.reasonToSkip(cell) != null) {
            return false;
        }
        long started = Math.max(now, slot.startAt()) + 20;
        last = run(slot.tickToRecord(last, started), started, Outcome.SUCCEEDED);
        return true;
    }

    @Test
    void aSchedulerWithJitterLosesNoPeriodAndRunsNoneEarly() {
        Random random = new Random(1);
        last = run(MINUTE, MINUTE, Outcome.SUCCEEDED);
        for (int minute = 2; minute < 10_000; minute++) {
            long previous = last.tick();

            assertThat(call(MINUTE, minute * MINUTE + random.nextInt(3000))).isTrue();

            assertThat(last.started()).isGreaterThanOrEqualTo(previous + MINUTE);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin, 24",
        "Europe/Berlin, 6",
        "America/New_York, 12",
        "Australia/Lord_Howe, 24",
        "Europe/London, 168"
    })
    void aCronJobOnThreeMachinesRunsEachTimeOnceThroughYearsOfClockChanges(String zone, int hours) {
        Random random = new Random(hours);
        ZonedDateTime first = ZonedDateTime.of(2027, 3, 26, 6, 0, 0, 0, ZoneId.of(zone));
        for (int hour = 0; hour < 3 * 365 * 24; hour += hours) {
            ZonedDateTime due = first.toLocalDateTime().plusHours(hour).atZone(first.getZone());
            long fired = due.toInstant().toEpochMilli() + (random.nextInt(20) == 0 ? 20 * MINUTE : 0);

            List<Boolean> ran = new ArrayList<>();
            for (int machine = 0; machine < 3; machine++) {
                fired += random.nextInt(20_000);
                ran.add(call(hours * HOUR, fired));
            }

            assertThat(ran).as("at %s", due).containsExactly(true, false, false);
        }
    }

    @Test
    void aCallerThatPollsEveryMinuteStillGetsOneRunADay() {
        int runs = 0;
        for (long now = DAY; now < 366 * DAY; now += MINUTE) {
            runs += call(DAY, now) ? 1 : 0;
        }

        assertThat(runs).isBetween(365, 366);
    }

    @Test
    void anHourlyJobGetsNoRoomForAClockChange() {
        assertThat(call(HOUR, DAY)).isTrue();
        assertThat(call(HOUR, DAY + 58 * MINUTE)).isFalse();
    }

    @Test
    void aCallInTheMiddleOfAPeriodRepeatsOnlyAnUnfinishedRunAndOnlyIfAsked() {
        last = run(MINUTE, MINUTE, Outcome.FAILED);
        Cell finished = cell(MINUTE + 30_000, 0);
        last = run(MINUTE, MINUTE, Outcome.RUNNING);
        Cell unfinished = cell(MINUTE + 30_000, 0);

        assertThat(JobSlot.next(finished, MINUTE, true).reasonToSkip(finished)).isEqualTo(JobResult.ALREADY_RAN);
        assertThat(JobSlot.next(unfinished, MINUTE, false).reasonToSkip(unfinished))
                .isEqualTo(JobResult.ALREADY_RAN);
        assertThat(JobSlot.next(unfinished, MINUTE, true).reasonToSkip(unfinished))
                .isNull();
        assertThat(JobSlot.next(unfinished, MINUTE, true).tickToRecord(last, MINUTE + 30_000))
                .isEqualTo(MINUTE);
    }

    @Test
    void aTickFromBeforeTheStoreMayHaveForgottenRunsOnlyIfItIsSafeToRepeat() {
        Cell cell = cell(3 * MINUTE, 2 * MINUTE + 500);

        assertThat(at(2 * MINUTE, cell, 3 * MINUTE, false).reasonToSkip(cell)).isEqualTo(JobResult.MAY_HAVE_RUN);
        assertThat(at(2 * MINUTE, cell, 3 * MINUTE, true).reasonToSkip(cell)).isNull();
        assertThat(at(3 * MINUTE, cell, 3 * MINUTE, false).reasonToSkip(cell)).isNull();
    }

    @Test
    void aLossThatAPunctualCallNoticesDoesNotHideItsTick() {
        Cell noticedAtOnce = cell(MINUTE + 30, MINUTE + 30);
        Cell noticedLate = cell(MINUTE + 300, MINUTE + 300);

        assertThat(at(MINUTE, noticedAtOnce, MINUTE + 30, false).reasonToSkip(noticedAtOnce))
                .isNull();
        assertThat(at(MINUTE, noticedLate, MINUTE + 300, false).reasonToSkip(noticedLate))
                .isEqualTo(JobResult.MAY_HAVE_RUN);
    }

    @Test
    void anEarlyTickWaitsOnlyWhereTheStoreCanForgetAndNeverForAFastClock() {
        assertThat(at(DAY + MINUTE, cell(DAY, 1), DAY, false).startAt()).isEqualTo(DAY + MINUTE + 200);
        assertThat(at(DAY + MINUTE, cell(DAY, 0), DAY, false).startAt()).isEqualTo(DAY);
        assertThat(at(DAY + MINUTE, cell(DAY, 1), DAY + MINUTE, false).startAt())
                .isEqualTo(DAY + 200);
    }

    @Test
    void aTickThatWasRecordedAYearAheadDoesNotSilenceTheJob() {
        last = run(366 * DAY, DAY, Outcome.SUCCEEDED);
        Cell cell = cell(2 * DAY, 0);

        assertThat(at(2 * DAY, cell, 2 * DAY, false).reasonToSkip(cell)).isNull();
        assertThat(call(HOUR, 2 * DAY)).isTrue();
    }

    private static JobSlot at(long tick, Cell cell, long localNow, boolean rerun) {
        return JobSlot.at(Instant.ofEpochMilli(tick), cell, localNow, rerun);
    }

    private static JobState run(long tick, long started, Outcome outcome) {
        return new JobState(tick, started, new StoredOwner("a", "h", 1, "t"), 1024, outcome);
    }

    private Cell cell(long now, long remembersSince) {
        String value = last == null ? null : last.write();
        return new Cell("job:x", value, Instant.ofEpochMilli(now), Instant.ofEpochMilli(remembersSince));
    }
}
