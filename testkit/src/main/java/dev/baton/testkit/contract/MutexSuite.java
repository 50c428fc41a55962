package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.MOMENT;
import static dev.baton.testkit.contract.Await.assertPending;
import static dev.baton.testkit.contract.Await.failureOf;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.since;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Hold;
import dev.baton.LockTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** What every primitive that admits one holder does: exclusion, tokens, and nothing left behind. */
interface MutexSuite {

    @Check.EachMutex
    default void contendersLoseNoUpdateAndGetRisingTokens(Mutex mutex, Fixture s) {
        AtomicInteger counter = new AtomicInteger();
        List<Long> tokens = new CopyOnWriteArrayList<>();

        s.onEach(List.of(s.a, s.b, s.c), 3, (client, worker) -> {
            for (int i = 0; i < 4; i++) {
                try (Hold hold = mutex.acquire(client, s.name)) {
                    int read = counter.get();
                    Thread.sleep(2);
                    tokens.add(hold.token());
                    counter.set(read + 1);
                }
            }
        });

        assertThat(counter).hasValue(36);
        assertThat(tokens).isSorted().doesNotHaveDuplicates();
        s.awaitFree(s.name);
    }

    @Check.EachMutex
    default void aHoldShutsOthersOutUntilItIsClosed(Mutex mutex, Fixture s) throws InterruptedException {
        Hold hold = mutex.acquire(s.a, s.name);
        assertThat(hold.isValid()).isTrue();
        assertThat(hold.isExclusive()).isTrue();
        mutex.assertBusy(s.b, s.name);
        join(s.run(() -> mutex.assertBusy(s.a, s.name)));

        hold.close();

        assertThat(hold.isValid()).isFalse();
        assertThat(mutex.assertFree(s.b, s.name)).isGreaterThan(hold.token());
    }

    @Check.EachMutex
    default void closingAHoldAgainReleasesNothing(Mutex mutex, Fixture s) throws InterruptedException {
        Hold first = mutex.acquire(s.a, s.name);
        first.close();

        try (Hold second = mutex.acquire(s.a, s.name)) {
            first.close();

            assertThat(second.isValid()).isTrue();
            mutex.assertBusy(s.b, s.name);
        }
    }

    @Check.EachMutex
    default void aWaitThatRunsOutLeavesNoClaim(Mutex mutex, Fixture s) throws InterruptedException {
        Hold hold = mutex.acquire(s.a, s.name);
        long start = System.nanoTime();

        assertThatThrownBy(() -> mutex.acquire(s.b, s.name, MOMENT))
                .isInstanceOf(LockTimeoutException.class)
                .hasMessageContaining(s.name);

        assertThat(since(start)).isGreaterThanOrEqualTo(MOMENT);
        hold.close();
        s.awaitFree(s.name);
    }

    @Check.EachMutex
    default void anInterruptedWaitLeavesNoClaim(Mutex mutex, Fixture s) throws InterruptedException {
        Hold hold = mutex.acquire(s.a, s.name);
        Task<Hold> waiter = s.call(() -> mutex.acquire(s.b, s.name)).blocked();

        waiter.interrupt();

        assertThat(failureOf(waiter)).isInstanceOf(InterruptedException.class);
        hold.close();
        s.awaitFree(s.name);
    }

    @Check.EachMutex
    default void aCancelledWaitLeavesNoClaim(Mutex mutex, Fixture s) throws InterruptedException {
        Hold hold = mutex.acquire(s.a, s.name);
        CompletableFuture<Hold> waiter = mutex.acquireAsync(s.b, s.name);
        assertPending(waiter);

        waiter.cancel(false);

        hold.close();
        s.awaitFree(s.name);
    }

    @Check.EachMutex
    default void asyncHoldsOfOneThreadExcludeEachOtherAndAnyThreadClosesThem(Mutex mutex, Fixture s)
            throws InterruptedException {
        Hold first = join(mutex.acquireAsync(s.a, s.name));
        CompletableFuture<Hold> second = mutex.acquireAsync(s.a, s.name);
        assertPending(second);

        join(s.run(first::close));

        try (Hold hold = join(second)) {
            assertThat(hold.token()).isGreaterThan(first.token());
        }
    }

    @Check.EachMutex
    default void aReleaseJustAsAnotherStartsToWaitIsNotMissed(Mutex mutex, Fixture s) {
        Hold hold = join(mutex.acquireAsync(s.a, s.name));
        for (int i = 0; i < 8; i++) {
            CompletableFuture<Hold> next = mutex.acquireAsync(i % 2 == 0 ? s.b : s.a, s.name);
            hold.close();
            assertThat(join(next).token()).isGreaterThan(hold.token());
            hold = join(next);
        }
        hold.close();
    }

    @Check.EachMutex
    default void aReleaseByAnInterruptedThreadIsCompleteOnReturn(Mutex mutex, Fixture s) throws InterruptedException {
        Hold hold = mutex.acquire(s.a, s.name);

        Thread.currentThread().interrupt();
        hold.close();

        assertThat(Thread.interrupted()).isTrue();
        mutex.assertFree(s.b, s.name);
    }
}
