package dev.baton.reactor;

import static dev.baton.reactor.ReactorLocks.finishBeforeRelease;
import static dev.baton.reactor.ReactorLocks.withLock;
import static dev.baton.reactor.ReactorLocks.withLockMany;
import static dev.baton.reactor.ReactorLocks.withPermits;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.DistributedLatch;
import dev.baton.DistributedLock;
import dev.baton.DistributedReadWriteLock;
import dev.baton.DistributedSemaphore;
import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.util.context.Context;

@Timeout(120)
class ReactorLocksTest {
    private static final Duration WAIT = Duration.ofSeconds(30);

    private final String uri = "mem:" + UUID.randomUUID();

    @AutoClose
    final Baton baton = Baton.connect(uri);

    @AutoClose
    final Baton other = Baton.connect(uri);

    private final DistributedLock lock = baton.lock("x");

    @Test
    void nothingHappensBeforeSubscriptionAndEachSubscriptionLocksAgain() {
        Mono<Long> token = withLock(lock, WAIT, hold -> Mono.just(hold.token()));
        assertThat(isLocked()).isFalse();

        assertThat(token.block()).isLessThan(token.block());
    }

    @Test
    void theSubscriberSeesAValueAnEmptyResultOrAnErrorAfterTheRelease() {
        IOException failure = new IOException("from the body");

        assertThat(withLock(lock, WAIT, hold -> Mono.just(isLocked()))
                        .map(during -> List.of(during, isLocked()))
                        .block())
                .containsExactly(true, false);
        assertThat(withLock(lock, WAIT, hold -> Mono.empty())
                        .then(Mono.fromCallable(this::isLocked))
                        .block())
                .isFalse();
        StepVerifier.create(withLock(lock, WAIT, hold -> Mono.error(failure)))
                .verifyErrorMatches(error -> error.equals(failure) && !isLocked());
        StepVerifier.create(withLock(lock, WAIT, hold -> {
                    throw new IllegalStateException();
                }))
                .verifyErrorMatches(error -> error instanceof IllegalStateException && !isLocked());
    }

    @Test
    void aFluxHonoursDemandAndKeepsTheLockUntilItsEnd() {
        StepVerifier.create(withLockMany(lock, WAIT, hold -> Flux.range(1, 3)), 1)
                .expectNext(1)
                .expectNoEvent(Duration.ofMillis(50))
                .then(() -> assertThat(isLocked()).isTrue())
                .thenRequest(2)
                .expectNext(2, 3)
                .verifyComplete();

        assertThat(isLocked()).isFalse();
    }

    @Test
    void aBusyLockFailsWithATimeoutAndACancelledWaitLeavesTheQueue() throws InterruptedException {
        AtomicBoolean ran = new AtomicBoolean();
        Function<Hold, Mono<Boolean>> body = hold -> Mono.just(ran.getAndSet(true));
        try (Hold held = other.lock("x").acquire(WAIT)) {
            StepVerifier.create(withLock(lock, Duration.ZERO, body)).verifyError(LockTimeoutException.class);
            Disposable waiting = withLock(lock, WAIT, body).subscribe();
            await().until(() -> other.inspector().show("x").lock().waiters().size() == 1);

            waiting.dispose();

            await().until(() -> other.inspector().show("x").lock().waiters().isEmpty());
        }
        assertThat(ran).isFalse();
    }

    @Test
    void aCancelledBodyKeepsTheLockUntilItsCleanUpHasFinished() {
        Sinks.Empty<Void> cleanUp = Sinks.empty();
        Sinks.Empty<Void> started = Sinks.empty();
        Disposable running = withLock(
                        lock,
                        WAIT,
                        hold -> Mono.usingWhen(
                                Mono.just("resource"),
                                resource -> Mono.never().doOnRequest(count -> started.tryEmitEmpty()),
                                resource -> finishBeforeRelease(cleanUp.asMono())))
                .subscribe();
        started.asMono().block();

        running.dispose();

        assertStaysLocked();
        cleanUp.tryEmitEmpty();
        await().until(() -> !isLocked());
    }

    @Test
    void workThatMustFinishIsNotCancelledAndKeepsEveryEnclosingLock() {
        Sinks.Empty<Void> commit = Sinks.empty();
        Disposable running = withLock(
                        lock,
                        WAIT,
                        outer -> withLock(baton.lock("y"), WAIT, inner -> finishBeforeRelease(commit.asMono())))
                .subscribe();
        await().until(() -> commit.currentSubscriberCount() == 1);

        running.dispose();

        assertStaysLocked();
        assertThat(commit.currentSubscriberCount()).isOne();
        commit.tryEmitEmpty();
        await().until(() -> !isLocked());
    }

    @Test
    void aCancelledBodyKeepsTheLockUntilItsSpringTransactionHasCommitted() {
        SlowCommits manager = new SlowCommits();
        Mono<String> work = TransactionalOperator.create(manager).transactional(Mono.just("row"));
        Disposable running = withLock(
                        lock,
                        WAIT,
                        hold -> Mono.delay(Duration.ofMillis(1)).then(work).contextWrite(Context.of("trace", 1)))
                .subscribe();
        await().until(() -> manager.commit.currentSubscriberCount() == 1);

        running.dispose();

        assertStaysLocked();
        manager.commit.tryEmitEmpty();
        await().until(() -> !isLocked());
    }

    @Test
    void aTransactionAroundTheLockDoesNotDelayTheRelease() {
        SlowCommits manager = new SlowCommits();
        TransactionalOperator transactions = TransactionalOperator.create(manager);
        Mono<String> joining = Mono.just("row").contextWrite(TransactionContextManager.getOrCreateContext());

        transactions.transactional(withLock(lock, WAIT, hold -> joining)).subscribe();

        await().until(() -> manager.commit.currentSubscriberCount() == 1);
        assertThat(isLocked()).isFalse();
    }

    @Test
    void aCancellationDoesNotReleaseWhileAThreadIsStillInTheBody() {
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> leave = new CompletableFuture<>();
        Disposable running = withLock(
                        lock,
                        WAIT,
                        hold -> Mono.fromRunnable(() -> {
                            entered.complete(null);
                            leave.join();
                        }))
                .subscribeOn(Schedulers.boundedElastic())
                .subscribe();
        entered.join();

        running.dispose();

        assertStaysLocked();
        leave.complete(null);
        await().until(() -> !isLocked());
    }

    @Test
    void aLostHoldCancelsTheBodyAndFailsIt() {
        AtomicBoolean cancelled = new AtomicBoolean();
        DistributedLock brief = lock.withMaxHold(Duration.ofMillis(500));

        StepVerifier.create(withLock(brief, WAIT, hold -> Mono.never().doOnCancel(() -> cancelled.set(true))))
                .verifyError(LockLostException.class);

        assertThat(cancelled).isTrue();
        StepVerifier.create(withLockMany(brief, WAIT, hold -> Flux.interval(Duration.ofMillis(10)))
                        .then())
                .verifyError(LockLostException.class);
    }

    @Test
    void nestedCallsReenterEvenInParallelAndLeaveTheOuterHoldValid() {
        Mono<Long> nested = withLock(
                baton.lock("x"),
                Duration.ZERO,
                inner -> Mono.delay(Duration.ofMillis(5)).thenReturn(inner.token()));

        Mono<Boolean> sameHold = withLock(
                lock,
                WAIT,
                outer -> Flux.merge(nested, nested.subscribeOn(Schedulers.parallel()))
                        .all(token -> token == outer.token())
                        .map(same -> same && outer.isValid() && isLocked()));

        assertThat(sameHold.block()).isTrue();
        assertThat(isLocked()).isFalse();
    }

    @Test
    void anotherClientOrAnUnrelatedSubscriberDoesNotReenter() {
        StepVerifier.create(withLock(lock, WAIT, outer -> withLock(other.lock("x"), Duration.ZERO, Mono::just)))
                .verifyError(LockTimeoutException.class);
        StepVerifier.create(withLock(
                        lock,
                        WAIT,
                        outer -> Mono.fromFuture(
                                withLock(lock, Duration.ZERO, Mono::just).toFuture())))
                .verifyError(LockTimeoutException.class);
    }

    @Test
    void aWriterMayReadButAReaderMayNotWrite() {
        DistributedReadWriteLock both = baton.readWriteLock("rw");

        assertThat(withLock(both.writeLock(), WAIT, write -> withLock(both.readLock(), Duration.ZERO, Mono::just))
                        .block())
                .isNotNull();
        StepVerifier.create(withLock(both.readLock(), WAIT, read -> withLock(both.writeLock(), WAIT, Mono::just)))
                .verifyError(IllegalStateException.class);
    }

    @Test
    void theHoldIsInTheContextOfTheBodyOnly() {
        Mono<Boolean> found = withLock(
                baton.multiLock("x", "y"),
                WAIT,
                hold -> ReactorLocks.currentHold("y").map(hold::equals));

        assertThat(found.block()).isTrue();
        assertThat(found.then(ReactorLocks.currentHold("y")).block()).isNull();
    }

    @Test
    void permitsAreNotReentrant() {
        DistributedSemaphore semaphore = baton.semaphore("s", 3);

        StepVerifier.create(
                        withPermits(semaphore, 2, WAIT, outer -> withPermits(semaphore, 2, Duration.ZERO, Mono::just)))
                .verifyError(LockTimeoutException.class);
        assertThat(withPermits(semaphore, 3, Duration.ZERO, hold -> Mono.just("all"))
                        .block())
                .isEqualTo("all");
    }

    @Test
    void aLatchCanBeAwaited() {
        DistributedLatch latch = baton.latch("ready", 1);

        assertThat(ReactorLocks.await(latch, Duration.ofMillis(20)).block()).isFalse();
        StepVerifier.create(ReactorLocks.await(latch, WAIT))
                .then(other.latch("ready", 1)::countDown)
                .expectNext(true)
                .verifyComplete();
    }

    @Test
    void tenThousandCallsThatAreCancelledAtRandomMomentsLeakNothingAndNeverOverlap() {
        Random random = new Random(17);
        List<DistributedLock> locks = List.of(lock, other.lock("x"));
        // Keeping the holds shows that no garbage collection is needed.
        Queue<Hold> holds = new ConcurrentLinkedQueue<>();
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger overlaps = new AtomicInteger();
        AtomicInteger completed = new AtomicInteger();
        Function<Hold, Mono<Long>> body = hold -> {
            holds.add(hold);
            return Mono.using(
                    () -> inside.getAndIncrement() == 0 ? 0 : overlaps.incrementAndGet(),
                    entered -> Mono.delay(Duration.ofNanos(50_000)),
                    entered -> inside.decrementAndGet());
        };

        Flux.range(0, 10_000)
                .map(i -> withLock(locks.get(i % 2), WAIT, body)
                        .doOnNext(value -> completed.incrementAndGet())
                        .take(Duration.ofNanos(1L << random.nextInt(10, 23))))
                .flatMap(Function.identity(), 4)
                .blockLast();

        await().until(() -> other.inspector().locks("").findAny().isEmpty());
        assertThat(overlaps).hasValue(0);
        assertThat(holds).noneMatch(Hold::isValid);
        // Some were cancelled while they waited, some in the body, and some completed.
        assertThat(holds.size()).isStrictlyBetween(completed.get(), 10_000);
        assertThat(completed).hasPositiveValue();
    }

    private static final class SlowCommits extends AbstractReactiveTransactionManager {
        final Sinks.Empty<Void> commit = Sinks.empty();

        @Override
        protected Object doGetTransaction(TransactionSynchronizationManager manager) {
            return new Object();
        }

        @Override
        protected Mono<Void> doBegin(
                TransactionSynchronizationManager manager, Object transaction, TransactionDefinition definition) {
            return Mono.empty();
        }

        @Override
        protected Mono<Void> doCommit(TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
            return commit.asMono();
        }

        @Override
        protected Mono<Void> doRollback(TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
            return Mono.empty();
        }
    }

    private boolean isLocked() {
        return other.lock("x").isLocked();
    }

    private void assertStaysLocked() {
        StepVerifier.create(withLock(other.lock("x"), Duration.ofMillis(200), Mono::just))
                .verifyError(LockTimeoutException.class);
    }
}
