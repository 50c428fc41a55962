package dev.baton;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.internal.memory.MemoryServer;
import dev.baton.spi.Store;
import dev.baton.spi.StoreFactory;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Multi-locks of many names. The store contract has the rules that hold for any number. */
@Timeout(60)
class MultiLockTest {
    private static final Duration LONG = ofSeconds(30);

    private final MemoryServer server = new MemoryServer(InstantSource.system());

    @AutoClose
    private final Baton a = Baton.builder().store(server).connect();

    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(i -> "name " + (100_000 + i)).toList();
    }

    @Test
    void aHundredFreeNamesAreAllAskedForBeforeTheFirstAnswer() throws Exception {
        CompletableFuture<Void> allAsked = new CompletableFuture<>();
        AtomicInteger claims = new AtomicInteger();
        StoreFactory answersLate = context -> {
            Store real = server.open(context);
            return (Store) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                        Object reply = method.invoke(real, arguments);
                        if (!method.getName().equals("claim")) {
                            return reply;
                        }
                        if (claims.incrementAndGet() == 100) {
                            allAsked.complete(null);
                        }
                        return allAsked.thenCompose(all -> (CompletableFuture<?>) reply);
                    });
        };
        try (Baton slow =
                        Baton.builder().store(answersLate).requestTimeout(LONG).connect();
                Hold hold = slow.multiLock(names(100)).acquire(LONG)) {
            assertThat(hold.tokens()).hasSize(100);
            assertThat(claims).hasValue(100);
        }
    }

    @Test
    void aCallThatWaitsForOneNameHoldsOnlyTheNamesBeforeIt() throws Exception {
        List<String> names = names(100);
        Hold blocker = a.lock(names.get(40)).acquire(LONG);

        CompletableFuture<Hold> all = a.multiLock(names).acquireAsync(LONG);
        while (a.inspector().locks("").count() != 41) {
            Thread.sleep(1);
        }

        assertThat(a.inspector().locks("").map(lock -> lock.name())).isSubsetOf(names.subList(0, 41));
        blocker.close();
        try (Hold hold = all.get()) {
            assertThat(hold.tokens().keySet()).containsExactlyElementsOf(names);
        }
    }

    @Test
    void tenThousandNamesAreTakenWithoutAWaitAndMoreAreRefusedAtOnce() {
        DistributedLock largest = a.multiLock(names(10_000));

        assertThat(largest.tryLock()).isTrue();
        assertThat(largest.getHoldCount()).isEqualTo(1);
        largest.unlock();

        assertThat(a.inspector().locks("")).isEmpty();
        assertThatThrownBy(() -> a.multiLock(names(10_001)))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("names per multi-lock");
    }
}
