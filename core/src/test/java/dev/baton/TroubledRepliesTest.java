package dev.baton;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.inspect.Inspector;
import dev.baton.internal.memory.MemoryServer;
import dev.baton.spi.Cells;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A client whose replies get lost or come late, at chosen moments. */
@Timeout(60)
class TroubledRepliesTest {
    private final MemoryServer server = new MemoryServer(InstantSource.system());

    /** Gets each operation's name and reply, and returns what the client sees instead. */
    private volatile BiFunction<String, Object, Object> replies = (operation, reply) -> reply;

    @AutoClose
    private final Baton sound = Baton.builder().store(server).connect();

    @AutoClose
    private final Baton troubled = troubled().lease(ofSeconds(1)).connect();

    private BatonBuilder troubled() {
        return Baton.builder().store(context -> intercepted(Store.class, server.open(context)));
    }

    private <T> T intercepted(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Object reply = method.invoke(real, arguments);
                    return reply instanceof Optional<?> cells
                            ? cells.map(found -> intercepted(Cells.class, (Cells) found))
                            : replies.apply(method.getName(), reply);
                }));
    }

    private static Object lost() {
        return CompletableFuture.failedFuture(new StoreUnavailableException("The connection was reset"));
    }

    /** Returns a failed reply whose handling runs out of memory. */
    private static Object needingMemory() {
        return CompletableFuture.failedFuture(new CompletionException("failed", new IllegalStateException() {
            @Override
            public String getMessage() {
                throw new OutOfMemoryError();
            }
        }));
    }

    @Test
    void blockedCallsEndAndReleaseTheirLockThoughAFullHeapBrokeTheirSteps() {
        try (Baton client = troubled()
                .lease(ofSeconds(1))
                .requestTimeout(Duration.ofMillis(300))
                .connect()) {
            client.job("x").runOnce(Instant.now().minusSeconds(1), () -> {});
            replies = (operation, reply) -> operation.equals("compareAndSet") ? needingMemory() : reply;

            assertThatThrownBy(() -> client.job("x").runOnce(Instant.now(), () -> {}))
                    .hasMessageContaining("heap is full");
            assertThat(client.lock("x").isHeldByCurrentThread()).isFalse();
            assertThatThrownBy(client.cooldown("y", ofSeconds(1))::tryStart).hasMessageContaining("heap is full");
        }
    }

    @Test
    void aResentCountDownDoesNotOpenTheNextLatchOfItsName() {
        AtomicBoolean once = new AtomicBoolean();
        replies = (operation, reply) -> {
            if (operation.equals("compareAndSet") && sound.latch("x", 1).count() == 0 && !once.getAndSet(true)) {
                sound.latch("x", 1).delete();
                return lost();
            }
            return reply;
        };

        troubled.latch("x", 1).countDown();

        assertThat(once).isTrue();
        assertThat(sound.latch("x", 1).count()).isEqualTo(1);
    }

    @Test
    void aStandByOutlastsAnOutageLongerThanItsLease() {
        Instant tick = Instant.now();
        CompletableFuture<Boolean> standBy = new CompletableFuture<>();
        replies = (operation, reply) -> {
            if (operation.equals("claim") || operation.equals("renew")) {
                throw new StoreUnavailableException("The connection was reset");
            }
            return reply;
        };

        sound.job("x").runOnce(tick, () -> {
            standBy.completeAsync(() -> troubled.job("x").rerunIfRunnerDies().runOnce(tick, () -> {}));
            assertThatThrownBy(() -> standBy.get(2, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
            replies = (operation, reply) -> reply;
        });

        assertThat(standBy.join()).isFalse();
    }

    @Test
    void aStandByThatLosesTheLockBeforeItsRunTriesAgain() {
        Instant tick = Instant.now();
        abandonRun(tick);
        AtomicBoolean once = new AtomicBoolean();
        replies = (operation, reply) -> {
            if (operation.equals("compareAndSet") && !once.getAndSet(true)) {
                revokeHolder();
                return late(reply);
            }
            return reply;
        };

        try (Baton standBy = troubled().connect()) {
            assertThat(standBy.job("x").rerunIfRunnerDies().runOnce(tick, () -> {}))
                    .isTrue();
        }
    }

    @Test
    void aTickIsNotDroppedWhenAnEarlierRunnersWriteComesBetween() {
        Instant tick = Instant.now();
        abandonRun(tick);
        StoreContext earlierRunner = new StoreContext("default", "earlier", ofSeconds(9), ofSeconds(9), false, null);
        Cells cells = server.open(earlierRunner).cells().orElseThrow();
        AtomicInteger reads = new AtomicInteger();
        replies = (operation, reply) -> {
            if (operation.equals("read") && reads.incrementAndGet() == 2) {
                String running = cells.read("job:x").join().value();
                cells.compareAndSet("job:x", running, running.replace("RUNNING", "FAILED"), null)
                        .join();
            }
            return reply;
        };

        try (Baton next = troubled().connect()) {
            assertThat(next.job("x").runOnce(tick.plusSeconds(1), () -> {})).isTrue();
        }
    }

    /** Leaves a run whose body gave up when it was told of its loss. */
    private void abandonRun(Instant tick) {
        assertThatThrownBy(() -> sound.job("x").runOnce(tick, hold -> {
                    CompletableFuture<Void> told = new CompletableFuture<>();
                    hold.onLost(() -> told.complete(null));
                    revokeHolder();
                    told.join();
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(sound.job("x").lastRun().orElseThrow().outcome()).isEqualTo(JobRun.Outcome.ABANDONED);
    }

    private void revokeHolder() {
        Inspector inspector = sound.inspector();
        inspector.revoke("x", inspector.show("x").lock().holders().get(0).id());
    }

    private static CompletableFuture<?> late(Object reply) {
        return ((CompletableFuture<?>) reply)
                .thenApplyAsync(answer -> answer, delayedExecutor(400, TimeUnit.MILLISECONDS));
    }

    @Test
    void aDeadlockIsBrokenThoughRenewalsAreSlow() throws Exception {
        replies = (operation, reply) -> operation.equals("renew")
                ? ((List<?>) reply).stream().map(TroubledRepliesTest::late).toList()
                : reply;
        try (Baton slow = troubled().connect()) {
            RealThreadsTest.assertDeadlockIsBroken(slow, sound);
        }
    }

    /** Returns a flag that is set just before the late reply to a release arrives. */
    private AtomicBoolean delayReleases() {
        AtomicBoolean confirmed = new AtomicBoolean();
        replies = (operation, reply) ->
                operation.equals("release") ? late(reply).thenRun(() -> confirmed.set(true)) : reply;
        return confirmed;
    }

    @Test
    void closingAHoldThatRanOutOfTimeWaitsForItsRelease() throws Exception {
        AtomicBoolean released = delayReleases();
        try (Baton slow = troubled().requestTimeout(ofSeconds(9)).connect()) {
            Hold hold = slow.lock("x").withMaxHold(Duration.ofMillis(20)).acquire(ofSeconds(9));
            CountDownLatch told = new CountDownLatch(1);
            hold.onLost(told::countDown);
            told.await();

            assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
            assertThat(released).isTrue();
        }
    }

    @Test
    void anAsyncMultiLockFailsOnlyOnceItsEarlierNamesAreFree() throws Exception {
        sound.lock("b").acquire(Duration.ZERO);
        AtomicBoolean released = delayReleases();
        try (Baton slow = troubled().requestTimeout(ofSeconds(9)).connect()) {
            assertThatThrownBy(slow.multiLock("a", "b").acquireAsync(Duration.ZERO)::join)
                    .hasCauseInstanceOf(LockTimeoutException.class);
            assertThat(released).isTrue();
        }
    }

    @Test
    void termsThatEndInAnOutageHoldUpNoAsyncCall() throws Exception {
        try (Baton leader = troubled()
                .lease(ofSeconds(50))
                .requestTimeout(ofSeconds(50))
                .shutdownGrace(Duration.ZERO)
                .connect()) {
            CountDownLatch elected = new CountDownLatch(16);
            CountDownLatch releasing = new CountDownLatch(16);
            List<Candidacy> terms = IntStream.range(0, 16)
                    .mapToObj(i -> leader.election("e" + i).stand(hold -> elected.countDown(), () -> {}))
                    .toList();
            elected.await();
            CompletableFuture<Void> outage = new CompletableFuture<>();
            replies = (operation, reply) -> {
                if (!operation.equals("release")) {
                    return reply;
                }
                releasing.countDown();
                return outage;
            };

            terms.forEach(Candidacy::resign);

            assertThat(releasing.await(20, TimeUnit.SECONDS)).isTrue();
            assertThat(leader.lock("x").acquireAsync(Duration.ZERO)).succeedsWithin(ofSeconds(20));
            outage.complete(null);
        }
    }

    @Test
    void closingEndsALatchWaitInAnOutageWhileAHolderFinishes() throws Exception {
        Baton closing =
                troubled().lease(ofSeconds(500)).requestTimeout(ofSeconds(100)).connect();
        Hold running = closing.lock("y").acquireAsync(Duration.ZERO).get();
        CountDownLatch asked = new CountDownLatch(1);
        replies = (operation, reply) -> {
            if (!operation.equals("read")) {
                return reply;
            }
            asked.countDown();
            return new CompletableFuture<>();
        };
        Thread closer = new Thread(() -> {
            while (asked.getCount() > 0) {
                Thread.onSpinWait();
            }
            closing.close();
        });
        closer.start();

        assertThatThrownBy(() -> closing.latch("x", 1).await(ofSeconds(50))).isInstanceOf(IllegalStateException.class);

        assertThat(closer.isAlive()).as("close is still waiting for the holder").isTrue();
        running.close();
    }
}
