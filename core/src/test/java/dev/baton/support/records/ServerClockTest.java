package dev.baton.support.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ServerClockTest {
    private static final long SECOND = 1_000_000;
    private static final long START = 1_800_000_000 * SECOND + 345_678;

    private long local;
    private long skew;
    private final ServerClock clock = new ServerClock(() -> 1000 * local, Duration.ofSeconds(1));

    private void call(long requestDelay, long replyDelay) {
        long sent = clock.local();
        local += requestDelay;
        Instant reading = Instant.ofEpochSecond((START + local + skew) / SECOND);
        local += replyDelay;
        clock.observe(sent, reading);
    }

    @Test
    void theTrueTimeIsAlwaysWithinTheBoundsWhichNarrowWithUse() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            call(random.nextInt(5000), random.nextInt(5000));
            local += random.nextInt(100_000);

            assertThat(START + local).isBetween(clock.earliest(), clock.latestAt(clock.local()));
        }
        assertThat(clock.latestAt(clock.local()) - clock.earliest()).isLessThan(SECOND / 10);
    }

    @Test
    void aJumpForwardEndsNoLeaseEarly() {
        clock.setLongestLease(10 * SECOND);
        call(0, 0);
        long leaseEnd = clock.latestAt(clock.local()) + 10 * SECOND;

        skew = 3600 * SECOND;
        call(0, 0);
        local += 9 * SECOND;
        call(0, 0);
        assertThat(clock.earliest()).isLessThan(leaseEnd);
        assertThat(clock.latestAt(clock.local())).isGreaterThan(START + skew);

        local += 2 * SECOND;
        assertThat(clock.earliest()).isGreaterThan(leaseEnd);
    }
}
