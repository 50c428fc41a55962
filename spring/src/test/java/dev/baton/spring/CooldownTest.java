package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.StoreUnavailableException;
import dev.baton.spring.Cooldown.WhenActive;
import dev.baton.testservers.redis.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class CooldownTest {
    @AutoClose
    static final RedisServer REDIS = RedisServer.start();

    @AutoClose
    static final ConfigurableApplicationContext FIRST = instanceOn(REDIS);

    @AutoClose
    static final ConfigurableApplicationContext SECOND = instanceOn(REDIS);

    private final Forms first = FIRST.getBean(Forms.class);
    private final Forms second = SECOND.getBean(Forms.class);

    private static ConfigurableApplicationContext instanceOn(RedisServer redis) {
        return App.of(Forms.class)
                .set("baton.store=" + redis.uri() + "?unsafe-no-guard=true", "submit.period=PT1H")
                .start();
    }

    static class Forms {
        @Cooldown(value = "'submit:' + #id", period = "${submit.period}", resetOn = IOException.class)
        <T> T submit(String id, Callable<T> work) throws Exception {
            return work.call();
        }

        @Cooldown(value = "'click:' + #id", period = "1h", whenActive = WhenActive.SKIP)
        boolean click(String id) {
            return true;
        }

        @Cooldown(value = "'brief'", period = "300ms", whenActive = WhenActive.SKIP)
        Optional<String> brief() {
            return Optional.of("ran");
        }
    }

    @Test
    void aSecondSubmitIsRefusedOnEveryInstanceButAnotherNameIsNot() throws Exception {
        assertThat(first.submit("a", () -> "done")).isEqualTo("done");

        for (Forms instance : List.of(first, second)) {
            assertThatThrownBy(() -> instance.submit("a", () -> "again"))
                    .isInstanceOfSatisfying(CooldownActiveException.class, refusal -> {
                        assertThat(refusal.name()).isEqualTo("submit:a");
                        assertThat(refusal.retryAfter()).isBetween(Duration.ofMinutes(50), Duration.ofMinutes(61));
                    });
        }
        assertThat(second.submit("b", () -> "done")).isEqualTo("done");
    }

    @Test
    void oneOfManySimultaneousCallsPasses() throws Exception {
        List<Future<Boolean>> clicks = IntStream.range(0, 20)
                .mapToObj(i -> Locks.inThread(() -> (i % 2 == 0 ? first : second).click("rush")))
                .toList();

        int passed = 0;
        for (Future<Boolean> click : clicks) {
            passed += click.get() ? 1 : 0;
        }
        assertThat(passed).isOne();
    }

    @Test
    void aCallPassesAgainAfterThePeriod() {
        long start = System.nanoTime();
        assertThat(first.brief()).contains("ran");

        Locks.until(() -> second.brief().isPresent());

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(290));
    }

    @Test
    void onlyTheListedExceptionsEndThePeriod() {
        assertThatThrownBy(() -> first.submit("failing", throwing(new IOException())))
                .isInstanceOf(IOException.class);
        assertThatThrownBy(() -> second.submit("failing", throwing(new ArithmeticException())))
                .isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> first.submit("failing", () -> "")).isInstanceOf(CooldownActiveException.class);
    }

    private static Callable<String> throwing(Exception failure) {
        return () -> {
            throw failure;
        };
    }

    @Test
    void aNullInTheNameFailsTheCall() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> first.click(null))
                .withMessageContainingAll("@Cooldown", "Forms.click", "null");
    }

    @Test
    void aStoreThatIsDownIsNotMistakenForARepeatedCall() {
        try (RedisServer redis = RedisServer.start();
                var app = App.of(Forms.class)
                        .set("baton.store=" + redis.uri() + "?unsafe-no-guard=true", "submit.period=1s")
                        .set("baton.request-timeout=2s", "baton.lease=2s")
                        .start()) {
            redis.kill();

            assertThatThrownBy(() -> app.getBean(Forms.class).click("a")).isInstanceOf(StoreUnavailableException.class);
        }
    }
}
