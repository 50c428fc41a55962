package dev.baton;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.security.Provider;
import java.security.SecureRandomSpi;
import java.security.Security;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The application blocks Baton's callbacks, forgets releases or is cloned. No lock may be lost, leaked or stuck. */
@Timeout(60)
@SuppressWarnings("LockNotBeforeTry")
class CarelessHostTest {
    private static final Duration LONG = ofSeconds(20);
    private static final Duration LEASE = ofSeconds(2);

    private final String uri = "mem:" + UUID.randomUUID();
    private final CountDownLatch unblock = new CountDownLatch(1);
    private final PrintStream realLog = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    @AutoClose
    private final Baton a = builder().connect();

    @AutoClose
    private final Baton b = builder().connect();

    private BatonBuilder builder() {
        return Baton.builder().store(uri).shutdownGrace(Duration.ZERO);
    }

    @AfterEach
    void restore() {
        unblock.countDown();
        System.setErr(realLog);
    }

    @Test
    void aStageThatTimesOutWhileTheLockIsBusyLeavesNoHold() throws Exception {
        Hold blocker = b.lock("x").acquire(LONG);
        CompletableFuture<Void> request = a.lock("x").acquireAsync(LONG).thenAccept(Hold::close);

        assertThatThrownBy(request.orTimeout(10, TimeUnit.MILLISECONDS)::get)
                .hasCauseInstanceOf(TimeoutException.class);
        blocker.close();

        b.lock("x").acquire(ofSeconds(5)).close();
    }

    @Test
    void continuationsThatWaitForOtherLocksAllFinish() {
        Hold blocker = b.readWriteLock("outer").writeLock().acquireAsync(LONG).join();
        CountDownLatch allRunning = new CountDownLatch(200);
        CompletableFuture<?>[] calls = IntStream.range(0, 200)
                .mapToObj(i -> a.readWriteLock("outer")
                        .readLock()
                        .acquireAsync(LONG)
                        .thenAccept(hold -> {
                            try (hold) {
                                allRunning.countDown();
                                blockUntil(allRunning);
                                a.lock("inner" + i).acquireAsync(LONG).join().close();
                            }
                        }))
                .toArray(CompletableFuture<?>[]::new);

        blocker.close();

        assertThat(CompletableFuture.allOf(calls)).succeedsWithin(LONG);
    }

    @Test
    void aListenerLossCallbacksAndTheLogThatAllBlockLoseNoHold() throws Exception {
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8) {
            @Override
            public void flush() {
                blockUntil(unblock);
            }
        });
        CountDownLatch blocked = new CountDownLatch(21);
        Runnable block = () -> {
            blocked.countDown();
            blockUntil(unblock);
        };
        BatonListener listener = new BatonListener() {
            @Override
            public void lost(String name, LockKind kind, Duration held, LossReason reason) {
                block.run();
            }
        };
        try (Baton baton = builder().lease(LEASE).listener(listener).connect()) {
            List<Hold> healthy = acquire(100, i -> baton.lock("healthy" + i));
            acquire(20, i -> baton.lock("doomed" + i).withMaxHold(ofMillis(50))).forEach(hold -> hold.onLost(block));

            Thread.sleep(LEASE.plusMillis(700).toMillis());

            long valid = healthy.stream().filter(Hold::isValid).count();
            boolean allCalled = blocked.await(5, TimeUnit.SECONDS);
            unblock.countDown();
            assertThat(valid).isEqualTo(100);
            assertThat(allCalled).isTrue();
        }
    }

    private static void blockUntil(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static List<Hold> acquire(int count, Function<Integer, DistributedLock> locks) {
        return IntStream.range(0, count).mapToObj(i -> locks.apply(i).acquireAsync(LONG)).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }

    @Test
    void manyLossesAreLoggedAsOne() {
        Baton baton = builder().connect();
        List<Hold> holds = acquire(2000, i -> baton.lock("summed up " + i));
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));

        baton.close();

        assertThat(holds).noneMatch(Hold::isValid);
        assertThat(awaitLog("summed up").lines().filter(line -> line.contains("summed up")))
                .singleElement()
                .asString()
                .contains("2000 holds were lost");
    }

    @Test
    void aHoldThatIsDroppedIsLoggedWithItsOriginAndStaysHeld() {
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));

        assertThat(a.lock("x").acquireAsync(LONG).join().isValid()).isTrue();

        assertThat(awaitLog("aHoldThatIsDropped")).contains("dropped without being closed");
        assertThat(b.lock("x").tryLock()).isFalse();
    }

    private String awaitLog(String text) {
        for (int i = 0; i < 100 && !log.toString(StandardCharsets.UTF_8).contains(text); i++) {
            System.gc();
            LockSupport.parkNanos(200_000_000);
        }
        return log.toString(StandardCharsets.UTF_8);
    }

    @Test
    void aThreadThatSkipsTheReleaseOfALostHoldHearsOfItOnce() throws Exception {
        DistributedLock all = a.multiLock("x", "y");
        all.withMaxHold(ofMillis(1)).lock();
        Thread.sleep(20);
        assertThat(all.isHeldByCurrentThread()).isFalse();

        assertThatThrownBy(all::lock).isInstanceOf(LockLostException.class).hasMessageContaining("has not released it");

        for (int i = 0; i < 3; i++) {
            all.acquire(LONG).close();
        }
        assertThatThrownBy(all::unlock).as("the late release").isInstanceOf(LockLostException.class);
        assertThatThrownBy(all::unlock).isInstanceOf(IllegalMonitorStateException.class);
    }

    @Test
    void aReaderThatTriesTheWriteLockGetsFalse() throws Exception {
        DistributedReadWriteLock lock = a.readWriteLock("x");
        lock.readLock().lock();

        assertThat(lock.writeLock().tryLock()).isFalse();
        assertThat(lock.writeLock().tryLock(1, TimeUnit.HOURS)).isFalse();
        assertThat(lock.readLock().isHeldByCurrentThread()).isTrue();
    }

    /** A generator that always gives the same bytes stands for the state that clones of one snapshot share. */
    public static final class SameBytes extends SecureRandomSpi {
        private static final long serialVersionUID = 1L;

        @Override
        protected void engineSetSeed(byte[] seed) {}

        @Override
        protected void engineNextBytes(byte[] bytes) {
            Arrays.fill(bytes, (byte) 7);
        }

        @Override
        protected byte[] engineGenerateSeed(int length) {
            return new byte[length];
        }
    }

    @Test
    void twoClonesOfOneSnapshotDoNotBothEnter() {
        Provider snapshot = new Provider("snapshot", "1", "") {};
        snapshot.put("SecureRandom.same", SameBytes.class.getName());
        Security.insertProviderAt(snapshot, 1);
        try (Baton first = builder().connect();
                Baton second = builder().connect()) {
            assertThat(first.lock("x").tryLock()).isTrue();
            assertThat(second.lock("x").tryLock()).isFalse();
        } finally {
            Security.removeProvider("snapshot");
        }
    }
}
