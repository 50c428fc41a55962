package dev.baton.internal.runtime;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OutageLogTest {
    private Duration time = Duration.ZERO;

    @Test
    void anOutageThatFollowsAnotherIsLoggedOnceIfItLasts() {
        Scheduler clock = (Scheduler) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Scheduler.class},
                (proxy, now, arguments) -> new Moment(time.toNanos(), time.toMillis()));
        OutageLog log = new OutageLog(clock);
        assertThat(log.failed("down")).isTrue();
        log.answered();

        assertThat(log.failed("down")).isFalse();
        time = ofSeconds(1);
        assertThat(log.failed("down")).isTrue();
        time = ofSeconds(6);
        assertThat(log.failed("down")).isFalse();
    }
}
