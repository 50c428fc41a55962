package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.internal.memory.MemoryServer;
import dev.baton.spi.Cells;
import dev.baton.spi.Store;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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

    @AutoClose
    private final Baton sound = Baton.builder().store(server).connect();

    @AutoClose
    private final Baton cutOff = Baton.builder()
            .store(context -> losingReplies(Store.class, server.open(context)))
            .requestTimeout(Duration.ofMillis(500))
            .connect();

    private <T> T losingReplies(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            Object reply = method.invoke(real, args);
            if (reply instanceof Optional<?> cells) {
                return cells.map(found -> losingReplies(Cells.class, (Cells) found));
            }
            return down && reply instanceof CompletableFuture<?>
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
