package dev.baton.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RateLimiterTest {
    private static final long SECOND = 1_000_000_000;

    private long now;
    private final RateLimiter limiter = new RateLimiter(10, () -> now);

    @Test
    void allowsABurstAndThenTheRateHoweverLongItWasIdle() {
        now += 3600 * SECOND;

        List<Long> waits = Stream.generate(limiter::reserve).limit(31).toList();

        assertThat(waits.subList(0, 21)).containsOnly(0L);
        assertThat(waits.get(30)).isEqualTo(SECOND);
    }

    @Test
    void pausesWhenTheServerAsks() {
        limiter.pause(Duration.ofSeconds(3));

        assertThat(limiter.reserve()).isEqualTo(3 * SECOND);
    }
}
