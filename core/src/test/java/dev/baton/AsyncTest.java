package dev.baton;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Asynchronous calls leak no lock, however and whenever their callers give up. */
@Timeout(120)
class AsyncTest {
    private static final Duration LONG = ofSeconds(60);

    private final String uri = "mem:" + UUID.randomUUID();

    @AutoClose
    private final Baton a =
            Baton.builder().store(uri).shutdownGrace(Duration.ZERO).connect();

    @AutoClose
    private final Baton b =
            Baton.builder().store(uri).shutdownGrace(Duration.ZERO).connect();

    @AutoClose("shutdownNow")
    private final ExecutorService pool = Executors.newFixedThreadPool(2);

    @Test
    void tenThousandCallsThatAreCancelledAroundTheirGrantLeakNothingAndNeverOverlap() throws Exception {
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger overlaps = new AtomicInteger();
        cancelAroundTheGrant((lock, bodies) -> lock.callAsync(LONG, hold -> {
            bodies.incrementAndGet();
            overlaps.addAndGet(inside.incrementAndGet() - 1);
            return CompletableFuture.runAsync(
                    () -> overlaps.addAndGet(inside.decrementAndGet() + (hold.isValid() ? 0 : 1)), pool);
        }));

        assertThat(overlaps).hasValue(0);
    }

    @Test
    void tenThousandDerivedStagesThatAreCancelledAroundTheirGrantLeakNothing() throws Exception {
        AtomicInteger releasedTooEarly = new AtomicInteger();
        cancelAroundTheGrant((lock, bodies) -> {
            Consumer<Hold> body = hold -> {
                try (hold) {
                    bodies.incrementAndGet();
                    releasedTooEarly.addAndGet(hold.isValid() ? 0 : 1);
                }
            };
            CompletableFuture<Hold> future = lock.acquireAsync(LONG);
            return bodies.get() % 2 == 0 ? future.thenAccept(body) : future.thenAcceptAsync(body, pool);
        });

        assertThat(releasedTooEarly).hasValue(0);
    }

    /** In each round, the lock must come free again. Nothing here waits for the garbage collector. */
    private void cancelAroundTheGrant(BiFunction<DistributedLock, AtomicInteger, CompletableFuture<?>> start)
            throws Exception {
        Random random = new Random(1);
        AtomicInteger bodies = new AtomicInteger();
        for (int round = 0; round < 10_000; round++) {
            Hold blocker = b.lock("x").acquire(LONG);
            CompletableFuture<?> call = start.apply(round % 10 == 0 ? a.multiLock("w", "x") : a.lock("x"), bodies);
            if (round % 100 == 0) {
                call.cancel(false);
            }
            blocker.close();
            long until = System.nanoTime() + random.nextInt(round % 2 == 0 ? 5000 : 150_000);
            while (System.nanoTime() < until) {
                Thread.onSpinWait();
            }
            if (round % 100 == 50) {
                call.get();
            }
            call.cancel(false);
        }
        b.multiLock("w", "x").acquire(LONG).close();
        assertThat(bodies.get()).isBetween(100, 9900);
    }

    @Test
    void aBodyThatHasBegunKeepsTheLockUntilItsStageEnds() throws Exception {
        CompletableFuture<Hold> begun = new CompletableFuture<>();
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> call = a.semaphore("x", 1).callAsync(1, LONG, hold -> {
            begun.complete(hold);
            return work;
        });
        begun.get();

        call.cancel(true);

        assertThat(b.semaphore("x", 1).tryAcquire(1, ofMillis(50))).isEmpty();
        assertThat(begun.get().isValid()).isTrue();
        work.complete("done");
        b.semaphore("x", 1).acquire(1, LONG).close();
    }

    @Test
    void theResultComesAfterTheReleaseAndAFailureComesBeforeALoss() throws Exception {
        assertThat(a.lock("x")
                        .callAsync(LONG, hold -> CompletableFuture.completedFuture(1))
                        .get())
                .isEqualTo(1);
        assertThat(b.lock("x").isLocked()).isFalse();

        CompletableFuture<Object> call = a.lock("x").withMaxHold(ofMillis(1)).callAsync(LONG, hold -> {
            CompletableFuture<Object> work = new CompletableFuture<>();
            hold.onLost(() -> work.completeExceptionally(new ArithmeticException()));
            return work;
        });

        assertThatThrownBy(call::get)
                .cause()
                .isInstanceOf(ArithmeticException.class)
                .satisfies(e -> assertThat(e.getSuppressed()).hasExactlyElementsOfTypes(LockLostException.class));
    }

    @Test
    void aBodyThatThrowsOrReturnsNullReleasesTheLock() {
        assertThatThrownBy(a.lock("x").callAsync(LONG, hold -> null)::get)
                .hasCauseInstanceOf(NullPointerException.class);
        assertThat(b.lock("x").isLocked()).isFalse();
    }

    @Test
    void aWaitIsWithdrawnWhenEveryKindOfDerivedStageHasEnded() throws Exception {
        b.lock("x").acquire(LONG);
        List<Function<CompletableFuture<Hold>, CompletableFuture<?>>> derivations = List.of(
                future -> future.thenCompose(Hold::closeAsync),
                future -> future.handleAsync((hold, error) -> hold),
                future -> future.thenRun(() -> {}),
                future -> future.exceptionally(error -> null),
                future -> future.thenCombine(new CompletableFuture<>(), (hold, other) -> hold),
                future -> future.orTimeout(1, TimeUnit.HOURS).thenAccept(Hold::close),
                CompletableFuture::copy);
        for (var derive : derivations) {
            CompletableFuture<Hold> future = a.lock("x").acquireAsync(LONG);

            derive.apply(future).cancel(false);

            assertThat(future).isCancelled();
            assertThat(b.inspector().show("x").lock().waiters()).isEmpty();
        }
    }

    @Test
    void aWaitGoesOnWhileAnyCodeCanStillReceiveTheHold() throws Exception {
        List<Function<CompletableFuture<Hold>, CompletableFuture<?>>> receivers = List.of(
                future -> future.thenApply(hold -> hold),
                CompletableFuture::copy,
                future -> CompletableFuture.anyOf(future, new CompletableFuture<>()));
        for (var receiver : receivers) {
            Hold blocker = b.lock("x").acquire(LONG);
            CompletableFuture<Hold> future = a.lock("x").acquireAsync(LONG);
            CompletableFuture<?> receiving = receiver.apply(future);

            future.thenAccept(hold -> {}).cancel(false);
            blocker.close();

            try (Hold hold = (Hold) receiving.get()) {
                assertThat(hold.isValid()).isTrue();
            }
        }
    }

    @Test
    void aCallInsideAHoldReentersItAndTakesTheOtherNames() throws Exception {
        Hold outer = a.lock("x").acquireAsync(LONG).get();

        Hold inner = a.multiLock("x", "y")
                .reentering(List.of(outer))
                .acquireAsync(Duration.ZERO)
                .get();
        assertThat(inner.token("x")).isEqualTo(outer.token());
        assertThatThrownBy(b.lock("x").reentering(List.of(outer)).acquireAsync(Duration.ZERO)::get)
                .hasCauseInstanceOf(LockTimeoutException.class);

        outer.closeAsync().get();
        assertThat(inner.isValid()).isTrue();
        inner.closeAsync().get();
        assertThat(b.multiLock("x", "y").isLocked()).isFalse();
    }

    @Test
    void aCallInsideAReadHoldCannotWrite() throws Exception {
        Hold reading = a.readWriteLock("x").readLock().acquireAsync(LONG).get();

        assertThatThrownBy(a.lock("x").reentering(List.of(reading)).acquireAsync(LONG)::get)
                .hasCauseInstanceOf(IllegalStateException.class);
    }

    @Test
    void bodiesRunOnTheUsersExecutorOrOnBatonsIfThatRejects() throws Exception {
        Function<Hold, CompletionStage<String>> threadName =
                hold -> CompletableFuture.completedFuture(Thread.currentThread().getName());
        try (Baton own = Baton.builder().store(uri).executor(pool).connect()) {
            assertThat(own.lock("x").callAsync(LONG, threadName).get()).startsWith("pool-");

            pool.shutdown();
            assertThat(own.lock("x").callAsync(LONG, threadName).get()).startsWith("baton-worker");
        }
    }
}
