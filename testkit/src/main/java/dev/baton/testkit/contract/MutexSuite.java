package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.SHORT_WAIT;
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

/** Every primitive that admits one holder excludes others, gives rising tokens, and leaves no claim after a failed wait. */
interface MutexSuite {

    @Check.EachMutex
    default void concurrentHoldersLoseNoUpdateAndGetRisingTokens(Mutex mutex, Fixture test) {
        AtomicInteger counter = new AtomicInteger();
        List<Long> tokens = new CopyOnWriteArrayList<>();

        test.runOnEach(List.of(test.a, test.b, test.c), 3, (client, worker) -> {
            for (int i = 0; i < 4; i++) {
                try (Hold hold = mutex.acquire(client, test.name)) {
                    int read = counter.get();
                    Thread.sleep(2);
                    tokens.add(hold.token());
                    counter.set(read + 1);
                }
            }
        });

        assertThat(counter).hasValue(36);
        assertThat(tokens).isSorted().doesNotHaveDuplicates();
        test.awaitFree(test.name);
    }

    @Check.EachMutex
    default void aHoldExcludesOthersUntilItIsClosed(Mutex mutex, Fixture test) throws InterruptedException {
        Hold hold = mutex.acquire(test.a, test.name);
        assertThat(hold.isValid()).isTrue();
        assertThat(hold.isExclusive()).isTrue();
        mutex.assertBusy(test.b, test.name);
        join(test.run(() -> mutex.assertBusy(test.a, test.name)));

        hold.close();

        assertThat(hold.isValid()).isFalse();
        assertThat(mutex.assertFree(test.b, test.name)).isGreaterThan(hold.token());
    }

    @Check.EachMutex
    default void closingAHoldAgainReleasesNothing(Mutex mutex, Fixture test) throws InterruptedException {
        Hold first = mutex.acquire(test.a, test.name);
        first.close();

        try (Hold second = mutex.acquire(test.a, test.name)) {
            first.close();

            assertThat(second.isValid()).isTrue();
            mutex.assertBusy(test.b, test.name);
        }
    }

    @Check.EachMutex
    default void aWaitThatTimesOutLeavesNoClaim(Mutex mutex, Fixture test) throws InterruptedException {
        Hold hold = mutex.acquire(test.a, test.name);
        long start = System.nanoTime();

        assertThatThrownBy(() -> mutex.acquire(test.b, test.name, SHORT_WAIT))
                .isInstanceOf(LockTimeoutException.class)
                .hasMessageContaining(test.name);

        assertThat(since(start)).isGreaterThanOrEqualTo(SHORT_WAIT);
        hold.close();
        test.awaitFree(test.name);
    }

    @Check.EachMutex
    default void anInterruptedWaitLeavesNoClaim(Mutex mutex, Fixture test) throws InterruptedException {
        Hold hold = mutex.acquire(test.a, test.name);
        Task<Hold> waiter = test.call(() -> mutex.acquire(test.b, test.name)).awaitBlocked();

        waiter.interrupt();

        assertThat(failureOf(waiter)).isInstanceOf(InterruptedException.class);
        hold.close();
        test.awaitFree(test.name);
    }

    @Check.EachMutex
    default void aCancelledWaitLeavesNoClaim(Mutex mutex, Fixture test) throws InterruptedException {
        Hold hold = mutex.acquire(test.a, test.name);
        CompletableFuture<Hold> waiter = mutex.acquireAsync(test.b, test.name);
        assertPending(waiter);

        waiter.cancel(false);

        hold.close();
        test.awaitFree(test.name);
    }

    @Check.EachMutex
    default void asyncHoldsAreNotReentrantAndAnyThreadCanCloseThem(Mutex mutex, Fixture test)
            throws InterruptedException {
        Hold first = join(mutex.acquireAsync(test.a, test.name));
        CompletableFuture<Hold> second = mutex.acquireAsync(test.a, test.name);
        assertPending(second);

        join(test.run(first::close));

        try (Hold hold = join(second)) {
            assertThat(hold.token()).isGreaterThan(first.token());
        }
    }

    @Check.EachMutex
    default void aWaiterDoesNotMissAReleaseThatHappensAsItStartsToWait(Mutex mutex, Fixture test) {
        Hold hold = join(mutex.acquireAsync(test.a, test.name));
        for (int i = 0; i < 8; i++) {
            CompletableFuture<Hold> next = mutex.acquireAsync(i % 2 == 0 ? test.b : test.a, test.name);
            hold.close();
            assertThat(join(next).token()).isGreaterThan(hold.token());
            hold = join(next);
        }
        hold.close();
    }

    @Check.EachMutex
    default void aReleaseByAnInterruptedThreadIsCompleteOnReturn(Mutex mutex, Fixture test)
            throws InterruptedException {
        Hold hold = mutex.acquire(test.a, test.name);

        Thread.currentThread().interrupt();
        hold.close();

        assertThat(Thread.interrupted()).isTrue();
        mutex.assertFree(test.b, test.name);
    }
}
