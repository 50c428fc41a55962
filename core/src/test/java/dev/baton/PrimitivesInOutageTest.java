package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.internal.memory.MemoryServer;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.spi.Store;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** While the store's replies are lost, no primitive says "busy", and none leaves anything behind. */
@Timeout(60)
class PrimitivesInOutageTest {
    private static final Duration BRIEF = Duration.ofMillis(100);
    private static final Duration LONG = Duration.ofSeconds(50);

    private final MemoryServer server = new MemoryServer(InstantSource.system());
    private volatile boolean down;
    private volatile boolean failsReadsAfterClaim;
    private volatile boolean readsFail;
    private volatile Instant dataLostAt = Instant.EPOCH;
    private final CountDownLatch acquired = new CountDownLatch(1);

    @AutoClose
    private final Baton sound = Baton.builder().store(server).connect();

    @AutoClose
    private final Baton cutOff = Baton.builder()
            .store(context -> losingReplies(Store.class, server.open(context)))
            .requestTimeout(Duration.ofMillis(500))
            .listener(new BatonListener() {
                @Override
                public void acquired(String name, LockKind kind, Duration waited) {
                    acquired.countDown();
                }
            })
            .connect();

    private Baton cutOffWithShortLease() {
        return Baton.builder()
                .store(context -> losingReplies(Store.class, server.open(context)))
                .lease(Duration.ofSeconds(2))
                .requestTimeout(Duration.ofMillis(500))
                .connect();
    }

    private <T> T losingReplies(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            if (down && method.getName().equals("renew")) {
                return ((List<?>) args[0])
                        .stream().map(claim -> new CompletableFuture<>()).toList();
            }
            if (failsReadsAfterClaim && method.getName().equals("claim")) {
                failsReadsAfterClaim = false;
                readsFail = true;
            }
            if (readsFail && method.getName().equals("read")) {
                return CompletableFuture.failedFuture(new StoreUnavailableException("The connection was reset"));
            }
            Object reply = method.invoke(real, args);
            if (reply instanceof Optional<?> cells) {
                return cells.map(found -> losingReplies(Cells.class, (Cells) found));
            }
            if (!down && reply instanceof CompletableFuture<?> answer) {
                return answer.thenApply(value -> value instanceof Cell cell
                        ? new Cell(cell.key(), cell.value(), cell.now(), dataLostAt)
                        : value);
            }
            return reply instanceof CompletableFuture<?>
                    ? CompletableFuture.failedFuture(new StoreUnavailableException("The connection was reset"))
                    : reply;
        }));
    }

    @Test
    void aTimedCountDownGivesUpAndAnUntimedOneCountsAfterTheOutage() throws Exception {
        down = true;
        CompletableFuture<Void> untimed = cutOff.latch("x", 3).countDownAsync();

        assertThatThrownBy(() -> cutOff.latch("x", 3).countDown(BRIEF)).isInstanceOf(StoreUnavailableException.class);

        down = false;
        untimed.get();
        assertThat(sound.latch("x", 3).count()).isEqualTo(2);
    }

    @Test
    void aCooldownCallThatFailsTakesItsStartBack() {
        assertThat(cutOff.cooldown("earlier", LONG).tryStart()).isTrue();
        down = true;

        assertThatThrownBy(cutOff.cooldown("x", LONG)::tryStart).isInstanceOf(StoreUnavailableException.class);

        assertThat(sound.cooldown("x", LONG).tryStart()).isTrue();
    }

    @Test
    void aBatcherAndAResizableSemaphoreSayThatTheStoreIsUnavailable() throws Exception {
        Hold other = sound.lock("x").acquire(LONG);
        try (Baton silent = Baton.builder()
                .store(context -> neverAnswering(server.open(context)))
                .requestTimeout(BRIEF)
                .connect()) {
            Batcher<Integer, Integer> batcher = silent.batcher((name, hold, items) -> items);

            assertThatThrownBy(() -> batcher.call("x", 1, BRIEF)).isInstanceOf(StoreUnavailableException.class);
        }
        down = true;
        assertThatThrownBy(() -> cutOff.resizableSemaphore("y", 1).acquire(1, BRIEF))
                .isInstanceOf(StoreUnavailableException.class);
        other.close();
    }

    @Test
    void aJobWhoseBodyEndedUnderItsLockHasRunAlthoughAnOutageFollows() {
        try (Baton baton = cutOffWithShortLease()) {
            JobResult result = baton.job("x").tryRun(Instant.now(), hold -> down = true);

            assertThat(result).isEqualTo(JobResult.RAN);
        }
    }

    @Test
    void aResizableSemaphoreNeverReturnsAHoldThatWasLostWhileItReadTheCapacity() throws Exception {
        failsReadsAfterClaim = true;
        CompletableFuture<Hold> waiter = cutOff.resizableSemaphore("x", 1).acquireAsync(1, LONG);
        acquired.await();
        assertThat(cutOff.inspector().revoke("x")).isTrue();

        readsFail = false;

        try (Hold hold = waiter.get()) {
            assertThat(hold.isValid()).isTrue();
        }
    }

    @Test
    void aCapacityThatWasReplacedAfterALossOfDataIsNotRestoredLater() {
        dataLostAt = Instant.now().minusSeconds(60);
        ResizableSemaphore early = cutOff.resizableSemaphore("x", 1);
        early.setCapacity(5);
        sound.resizableSemaphore("x", 1).setCapacity(2);
        dataLostAt = Instant.now().plusSeconds(1);
        assertThat(early.capacity()).isEqualTo(2);

        sound.resizableSemaphore("x", 1).resetCapacity();

        assertThat(early.capacity()).isOne();
    }

    private static Store neverAnswering(Store real) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, args) -> switch (method.getName()) {
                    case "claim" -> new CompletableFuture<>();
                    case "renew" ->
                        ((List<?>) args[0])
                                .stream()
                                        .map(claim -> new CompletableFuture<>())
                                        .toList();
                    default -> method.invoke(real, args);
                });
    }
}
