package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Cancelling an asynchronous call at any moment, or closing its client, leaves nothing behind and nobody waiting. */
@Timeout(60)
class AsyncPrimitivesTest {
    private static final Duration LONG = Duration.ofSeconds(50);
    private static final int CALLS = 500;

    @AutoClose
    private final Baton baton = Baton.connect("mem:" + UUID.randomUUID());

    private final Random random = new Random(1);

    private boolean cancelSoon(CompletableFuture<?> call) {
        long end = System.nanoTime() + random.nextInt(100_000);
        while (System.nanoTime() - end < 0) {
            Thread.onSpinWait();
        }
        return call.cancel(false);
    }

    @Test
    void aCancelledCooldownCallStartsNoPeriod() {
        int cancelled = 0;
        for (int i = 0; i < CALLS; i++) {
            Cooldown cooldown = baton.cooldown("x" + i, Duration.ofHours(1));
            if (cancelSoon(cooldown.tryStartAsync())) {
                cancelled++;
                while (!cooldown.tryStart()) {
                    LockSupport.parkNanos(100_000);
                }
            }
        }
        assertThat(cancelled).isPositive();
    }

    @Test
    void aCancelledJobCallReleasesItsLockAndRunsEveryTickThatItRecorded() throws Exception {
        Set<String> ran = ConcurrentHashMap.newKeySet();
        for (int i = 0; i < CALLS; i++) {
            String name = "x" + i;
            cancelSoon(baton.job(name).tryRunPerAsync(LONG, hold -> CompletableFuture.runAsync(() -> ran.add(name))));
        }

        for (int i = 0; i < CALLS; i++) {
            try (Hold hold = baton.lock("x" + i).acquire(LONG)) {
                assertThat(baton.job("x" + i).lastRun().isPresent()).isEqualTo(ran.contains("x" + i));
            }
        }
    }

    @Test
    void cancelledCallsLeakNoPermitOfAResizableSemaphore() throws Exception {
        ResizableSemaphore semaphore = baton.resizableSemaphore("x", 2);
        for (int i = 0; i < CALLS; i++) {
            cancelSoon(semaphore.callAsync(1, LONG, hold -> CompletableFuture.completedFuture(true)));
        }

        try (Hold all = semaphore.acquire(2, LONG)) {
            assertThat(all.isValid()).isTrue();
        }
    }

    @Test
    void closingEndsEveryAsynchronousWait() {
        List<CompletableFuture<?>> waits = List.of(
                baton.latch("x", 1).awaitAsync(LONG),
                baton.resizableSemaphore("x", 0).acquireAsync(1, LONG));

        baton.close();

        waits.forEach(wait -> assertThatThrownBy(wait::get).hasCauseInstanceOf(IllegalStateException.class));
        assertThatThrownBy(baton.job("x").tryRunPerAsync(LONG, hold -> new CompletableFuture<>())::get)
                .hasCauseInstanceOf(IllegalStateException.class);
        assertThatThrownBy(baton.latch("x", 1).countDownAsync()::get).hasCauseInstanceOf(IllegalStateException.class);
    }

    @Test
    void anInterruptedJobCallSaysSoAndKeepsTheFlag() {
        Thread.currentThread().interrupt();

        JobResult result = baton.job("x").tryRun(Instant.now(), hold -> {});

        assertThat(Thread.interrupted()).isTrue();
        assertThat(result).isEqualTo(JobResult.INTERRUPTED);
        assertThat(baton.job("x").lastRun()).isEmpty();
    }

    @Test
    void aJobWhoseLockIsHeldByOtherCodeSaysSo() throws Exception {
        try (Baton brief = Baton.builder()
                .store("mem:" + UUID.randomUUID())
                .lease(Duration.ofSeconds(1))
                .connect()) {
            Hold other = brief.lock("x").acquireAsync(LONG).get();

            assertThat(brief.job("x").tryRun(Instant.now(), hold -> {})).isEqualTo(JobResult.LOCK_BUSY);
            other.close();
        }
    }
}
