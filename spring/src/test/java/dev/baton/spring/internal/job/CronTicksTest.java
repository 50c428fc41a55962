package dev.baton.spring.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.scheduling.support.CronExpression;

class CronTicksTest {
    private static final Instant START = Instant.parse("2030-03-01T00:00:00.300Z");

    /** Follows Spring's own sequence of instants over both changes of daylight saving time. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */10 * * * * *       | UTC                 | 2030-03-01
            0 30 2 * * *         | Europe/Berlin       | 2030-03-20
            0 30 2 * * *         | Europe/Berlin       | 2030-10-20
            0 0 * * * *          | Europe/Berlin       | 2030-10-26
            0 */20 * * * *       | America/New_York    | 2030-03-10
            0 0 0 * * *          | America/Santiago    | 2030-08-30
            0 0 9,17 * * MON-FRI | Asia/Kathmandu      | 2030-03-01
            0 0 0 L * *          | Australia/Lord_Howe | 2030-03-01
            0 0 0 29 2 *         | UTC                 | 2030-03-01
            """)
    void aFiringStandsForItsScheduledInstantHoweverLate(String expression, ZoneId zone, String from) {
        CronExpression cron = CronExpression.parse(expression);
        ZonedDateTime tick = Instant.parse(from + "T00:00:00Z").atZone(zone);
        CronTicks ticks = new CronTicks(List.of(new CronTicks.Cron(cron, zone)), tick.toInstant());
        Random random = new Random(1);
        for (int i = 0; i < 30; i++) {
            tick = cron.next(tick);
            long gap = Duration.between(tick, cron.next(tick)).toMillis();
            for (long late : new long[] {0, random.nextLong(gap), gap - 1}) {
                assertThat(ticks.firedAt(tick.toInstant().plusMillis(late))).isEqualTo(tick.toInstant());
            }
            ticks.finishedAt(tick.toInstant());
        }
    }

    @Test
    void aTimerThatIsSlightlyEarlyMeansTheComingTick() {
        CronTicks ticks = ticks("0 0 * * * *");

        assertThat(ticks.firedAt(Instant.parse("2030-03-01T00:59:59.998Z"))).isEqualTo("2030-03-01T01:00:00Z");
        assertThat(ticks.firedAt(Instant.parse("2030-03-01T00:58:00Z"))).isEqualTo("2030-03-01T00:00:00Z");
    }

    @Test
    void aTimerThatIsAlwaysEarlySkipsNoTickThoughEachRunEndsBeforeIt() {
        CronTicks ticks = ticks("0 0 * * * *");

        for (Instant tick : List.of(Instant.parse("2030-03-01T01:00:00Z"), Instant.parse("2030-03-01T02:00:00Z"))) {
            assertThat(ticks.firedAt(tick.minusSeconds(2))).isEqualTo(tick);
            ticks.finishedAt(tick.minusSeconds(1));
        }
    }

    @Test
    void severalSchedulesShareOneSequence() {
        CronTicks ticks = ticks("0 0 6 * * *", "0 30 18 * * *");

        assertThat(ticks.firedAt(Instant.parse("2030-03-01T06:00:03Z"))).isEqualTo("2030-03-01T06:00:00Z");
        assertThat(ticks.firedAt(Instant.parse("2030-03-01T18:30:03Z"))).isEqualTo("2030-03-01T18:30:00Z");
    }

    @Test
    void withTheScheduleSwitchedOffEachCallIsATick() {
        assertThat(ticks().firedAt(START.plusSeconds(5))).isEqualTo(START.plusSeconds(5));
    }

    private static CronTicks ticks(String... expressions) {
        return new CronTicks(
                List.of(expressions).stream()
                        .map(text -> new CronTicks.Cron(CronExpression.parse(text), ZoneId.of("UTC")))
                        .toList(),
                START);
    }
}
