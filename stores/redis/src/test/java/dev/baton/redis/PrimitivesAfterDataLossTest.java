package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.Batcher;
import dev.baton.Baton;
import dev.baton.StoreUnavailableException;
import dev.baton.testservers.redis.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** When Redis loses its data, no tick vanishes, nothing runs twice, and calls that cannot succeed fail early. */
class PrimitivesAfterDataLossTest extends RedisTestBase {
    private static final Duration HOUR = Duration.ofHours(1);

    private final RedisServer server = own(RedisServer.start());

    /** The pause after a loss outlasts this client's lease, as it does on default settings. */
    private Baton client() {
        return own(builder(Uris.with(server.uri(), SHORT_GUARD))
                .lease(Duration.ofSeconds(3))
                .connect());
    }

    /** Flushes the server, and returns once its pause has begun. */
    private void flush(Baton client) {
        server.call("FLUSHALL");
        assertThatThrownBy(() -> client.lock("probe").tryLock()).isInstanceOf(StoreUnavailableException.class);
    }

    private static void awaitEndOfPause(Baton client) {
        hold(client, "probe").close();
    }

    private static <T> CompletableFuture<T> onNewThread(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, task -> new Thread(task).start());
    }

    @Test
    @Execution(CONCURRENT)
    void theLatestTickThatFallsDueInThePauseRunsOnceWhenItEnds() {
        List<Baton> nodes = List.of(client(), client());
        List<Instant> runs = new CopyOnWriteArrayList<>();
        flush(nodes.get(0));
        Instant first = Instant.now().plusMillis(200).truncatedTo(ChronoUnit.MILLIS);

        List<CompletableFuture<Boolean>> calls = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Instant tick = first.plusMillis(100L * i);
            nodes.forEach(node -> calls.add(onNewThread(() -> node.job(NAME).runOnce(tick, () -> runs.add(tick)))));
        }

        assertThat(joinAll(calls)).containsOnlyOnce(true);
        assertThat(runs).containsExactly(first.plusMillis(200));
    }

    @Test
    @Execution(CONCURRENT)
    void aTickRunsThoughItsCallIsTheFirstToNoticeTheLoss() {
        Baton node = client();
        Instant tick = Instant.now().plusSeconds(3).truncatedTo(ChronoUnit.SECONDS);
        server.call("FLUSHALL");

        assertThat(node.job(NAME).runOnce(tick, () -> {})).isTrue();
    }

    @Test
    @Execution(CONCURRENT)
    void aPeriodicJobDoesNotRunTwiceInOnePeriod() {
        Baton runner = client();
        Baton other = client();
        assertThat(runner.job(NAME).runOncePer(HOUR, () -> {})).isTrue();

        flush(other);
        awaitEndOfPause(other);

        assertThat(other.job(NAME).runOncePer(HOUR, () -> {})).isFalse();
    }

    @Test
    @Execution(CONCURRENT)
    void aTickThatWasCalledEarlyDoesNotRunAgain() {
        Baton other = client();
        Instant tick = Instant.now().plusSeconds(3);
        try (Baton early = client()) {
            assertThat(early.job(NAME).runOnce(tick, () -> {})).isTrue();
        }

        flush(other);
        awaitEndOfPause(other);

        assertThat(other.job(NAME).runOnce(tick, () -> {})).isFalse();
    }

    @Test
    @Execution(CONCURRENT)
    void aBatcherCallThatCannotOutlastThePauseFailsEarlyAndAPatientOneSucceeds() {
        Baton node = client();
        Batcher<Integer, Integer> batcher = node.batcher((name, hold, items) -> items);
        flush(node);
        CompletableFuture<Integer> patient = batcher.callAsync(NAME, 1, LONG_WAIT);

        // At the end of this wait, less than 3 s of the pause would be left.
        assertThatThrownBy(() -> batcher.call(NAME, 2, Duration.ofMillis(2_600)))
                .isInstanceOfSatisfying(
                        StoreUnavailableException.class,
                        paused -> assertThat(paused.retryAfter().orElseThrow()).isGreaterThan(Duration.ofSeconds(3)));

        assertThat(join(patient)).isOne();
    }

    @Test
    @Execution(CONCURRENT)
    void aCooldownLetsNoSecondCallPassDuringOrAfterThePause() {
        Baton starter = client();
        Baton other = client();
        Duration brief = Duration.ofSeconds(2);
        assertThat(starter.cooldown("long", HOUR).tryStart()).isTrue();
        try (Baton gone = client()) {
            assertThat(gone.cooldown("short", brief).tryStart()).isTrue();
        }
        server.call("FLUSHALL");

        assertThatThrownBy(other.cooldown("short", brief)::tryStart).isInstanceOf(StoreUnavailableException.class);

        awaitEndOfPause(other);
        assertThat(other.cooldown("long", HOUR).tryStart()).isFalse();
        assertThat(other.cooldown("short", brief).tryStart()).isTrue();
    }
}
