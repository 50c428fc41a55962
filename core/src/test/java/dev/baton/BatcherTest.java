package dev.baton;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a batcher does inside one process. The store contract has the rest. */
@Timeout(60)
class BatcherTest {
    private static final Duration LONG = Duration.ofSeconds(50);

    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();

    @AutoClose
    private final Baton baton = Baton.builder()
            .store("mem:" + UUID.randomUUID())
            .shutdownGrace(ZERO)
            .listener(new BatonListener() {
                @Override
                public void batchRan(String name, int size, Duration took, boolean failed) {
                    events.add(name + " " + size + (failed ? " failed" : ""));
                }
            })
            .connect();

    private final Batcher<Integer, Integer> echo = baton.batcher((name, hold, items) -> items);

    @Test
    void aLoneCallNeedsNoWaitAndLeavesTheLockFree() throws Exception {
        for (int i = 0; i < 200; i++) {
            assertThat(echo.call("x", i, ZERO)).isEqualTo(i);
        }

        assertThat(events.take()).isEqualTo("x 1");
    }

    @Test
    void aBodyThatThrowsFailsItsWholeBatchAndIsNotRepeated() throws Exception {
        RuntimeException failure = new ArithmeticException();
        Batcher<Integer, Integer> failing = baton.batcher((name, hold, items) -> {
            throw failure;
        });
        Hold blocker = baton.lock("x").acquireAsync(LONG).get();
        List<CompletableFuture<Integer>> calls =
                List.of(failing.callAsync("x", 1, LONG), failing.callAsync("x", 2, LONG));

        blocker.close();

        calls.forEach(call -> assertThatThrownBy(call::get).cause().isSameAs(failure));
        assertThatThrownBy(() -> failing.call("x", 3, LONG)).isSameAs(failure);
        assertThat(List.of(events.take(), events.take())).containsExactly("x 2 failed", "x 1 failed");
    }

    @Test
    void aCheckedExceptionAndAWrongNumberOfResultsAreExplained() {
        Batcher<Integer, Integer> throwing = baton.batcher((name, hold, items) -> {
            throw new IOException("disk");
        });
        Batcher<Integer, Integer> forgetful = baton.batcher((name, hold, items) -> List.of());

        assertThatThrownBy(() -> throwing.call("x", 1, LONG))
                .isInstanceOf(BatchFailedException.class)
                .hasCauseInstanceOf(IOException.class);
        assertThatThrownBy(() -> forgetful.call("x", 1, LONG)).hasMessageContaining("one result for each item");
    }

    @Test
    void aCallThatTheBodyHasOutlastsItsWaitAndAnInterrupt() throws Exception {
        Thread caller = Thread.currentThread();
        Batcher<Integer, Integer> slow = baton.batcher((name, hold, items) -> {
            Thread.sleep(50);
            caller.interrupt();
            Thread.sleep(50);
            return items;
        });

        int result = slow.call("x", 1, ZERO);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(result).isOne();
    }

    @Test
    void aFullQueueRefusesAtOnceAndRecovers() throws Exception {
        Batcher<Integer, Integer> small = echo.withMaxQueued(1);
        Hold blocker = baton.lock("x").acquireAsync(LONG).get();
        CompletableFuture<Integer> queued = small.callAsync("x", 1, LONG);

        assertThatThrownBy(() -> small.call("y", 2, LONG)).isInstanceOf(LimitExceededException.class);

        blocker.close();
        assertThat(queued.get()).isOne();
        assertThat(small.call("y", 3, LONG)).isEqualTo(3);
    }

    @Test
    void aHolderCannotWaitForItsOwnBatch() throws Exception {
        try (Hold hold = baton.lock("x").acquire(LONG)) {
            assertThatIllegalStateException().isThrownBy(() -> echo.call("x", 1, LONG));
        }
    }

    @Test
    void moreNamesThanThreadsTakeTurnsAndAnImpatientOneIsToldTheLimit() throws Exception {
        CountDownLatch allBusy = new CountDownLatch(256);
        CountDownLatch finish = new CountDownLatch(1);
        Batcher<Integer, Integer> blocking = baton.batcher((name, hold, items) -> {
            allBusy.countDown();
            finish.await();
            return items;
        });
        List<CompletableFuture<Integer>> calls = IntStream.range(0, 600)
                .mapToObj(i -> blocking.callAsync("n" + i, i, LONG))
                .toList();
        allBusy.await();

        assertThatThrownBy(() -> echo.call("x", 1, ZERO)).hasMessageContaining("batcher threads");

        finish.countDown();
        assertThat(calls.stream().map(CompletableFuture::join).distinct()).hasSize(600);
    }

    @Test
    void underRandomTimeoutsTheBodySeesExactlyTheCallsThatSucceed() throws Exception {
        Set<Integer> seen = ConcurrentHashMap.newKeySet();
        Batcher<Integer, Integer> batcher = baton.<Integer, Integer>batcher((name, hold, items) -> {
                    seen.addAll(items);
                    Thread.sleep(1);
                    return items;
                })
                .withMaxBatchSize(7);
        Random random = new Random(1);
        List<CompletableFuture<Integer>> calls = IntStream.range(0, 5_000)
                .mapToObj(i -> batcher.callAsync("n" + i % 3, i, Duration.ofMillis(random.nextInt(100))))
                .map(call -> call.exceptionally(error -> {
                    assertThat(error).isInstanceOf(LockTimeoutException.class);
                    return -1;
                }))
                .toList();

        Set<Integer> served =
                calls.stream().map(CompletableFuture::join).filter(i -> i >= 0).collect(Collectors.toSet());

        assertThat(served).isEqualTo(seen).isNotEmpty().hasSizeLessThan(5_000);
        baton.multiLock("n0", "n1", "n2").acquire(LONG).close();
    }

    @Test
    void closingFailsTheQueuedCallsAndLaterOnes() throws Exception {
        Hold blocker = baton.lock("x").acquireAsync(LONG).get();
        CompletableFuture<Integer> queued = echo.callAsync("x", 1, LONG);

        baton.close();

        assertThat(blocker.isValid()).isFalse();
        assertThatThrownBy(queued::get).hasCauseInstanceOf(IllegalStateException.class);
        assertThatIllegalStateException().isThrownBy(() -> echo.call("x", 2, LONG));
    }
}
