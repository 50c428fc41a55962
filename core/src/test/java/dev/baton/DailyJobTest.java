package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.memory.MemoryServer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A daily crontab line on two machines, on a store whose clock the test sets. */
class DailyJobTest {
    private volatile Instant now = Instant.EPOCH;

    @Test
    void runsOnceOnEachOfFourDaysAcrossTheChangeToSummerTime() {
        MemoryServer server = new MemoryServer(() -> now);
        List<Integer> runs = new ArrayList<>();
        for (int day : List.of(26, 27, 28, 29)) {
            for (int machine = 0; machine < 2; machine++) {
                now = ZonedDateTime.of(2027, 3, day, 6, 0, 5 * machine, 0, ZoneId.of("Europe/Berlin"))
                        .toInstant();
                try (Baton baton = Baton.builder().store(server).connect()) {
                    baton.job("report").runOncePer(Duration.ofDays(1), () -> runs.add(day));
                }
            }
        }

        assertThat(runs).containsExactly(26, 27, 28, 29);
    }
}
