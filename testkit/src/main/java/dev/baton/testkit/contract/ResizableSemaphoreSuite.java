package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.assertPending;
import static dev.baton.testkit.contract.Await.join;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.CapacityMismatchException;
import dev.baton.Hold;
import dev.baton.ResizableSemaphore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A semaphore's capacity can change while permits are held, and no grant ever exceeds it. */
interface ResizableSemaphoreSuite {

    @Check
    default void aLargerCapacityAdmitsAWaiterWhileOthersStillHold(Fixture test) throws InterruptedException {
        Hold two = twoPermits(test.a, test).acquire(2, LONGEST_WAIT);
        CompletableFuture<Hold> waiter = twoPermits(test.b, test).acquireAsync(1, LONGEST_WAIT);
        test.awaitWaiters(test.name, 1);

        twoPermits(test.c, test).setCapacity(3);

        try (two;
                Hold third = join(waiter)) {
            assertThat(two.isValid() && third.isValid()).isTrue();
            assertThat(twoPermits(test.c, test).tryAcquire(1, ZERO)).isEmpty();
            assertThat(twoPermits(test.d, test).capacity()).isEqualTo(3);
        }
        twoPermits(test.d, test).resetCapacity();
        assertThat(twoPermits(test.a, test).capacity()).isEqualTo(2);
        test.awaitFree(test.name);
    }

    @Check
    default void aSmallerCapacityCountsThePermitsThatAreStillHeld(Fixture test) throws InterruptedException {
        Hold first = twoPermits(test.a, test).acquire(1, ZERO);
        Hold second = twoPermits(test.b, test).acquire(1, ZERO);
        CompletableFuture<Hold> waiter = twoPermits(test.c, test).acquireAsync(1, LONGEST_WAIT);
        test.awaitWaiters(test.name, 1);

        twoPermits(test.d, test).setCapacity(1);
        first.close();

        assertPending(waiter);
        assertThat(second.isValid()).isTrue();
        second.close();
        join(waiter).close();
        test.awaitFree(test.name);
    }

    @Check
    default void aCapacityOfZeroAdmitsNobodyUntilItIsRaised(Fixture test) throws InterruptedException {
        twoPermits(test.a, test).setCapacity(0);
        assertThat(twoPermits(test.b, test).tryAcquire(1, ZERO)).isEmpty();
        CompletableFuture<Boolean> waiter = twoPermits(test.b, test)
                .callAsync(3, LONGEST_WAIT, hold -> CompletableFuture.completedFuture(hold.isValid()));
        assertPending(waiter);

        twoPermits(test.a, test).setCapacity(3);

        assertThat(join(waiter)).isTrue();
        test.awaitFree(test.name);
    }

    @Check
    default void concurrentHoldersNeverExceedAResizableCapacity(Fixture test) {
        AtomicInteger taken = new AtomicInteger();

        test.runOnEach(List.of(test.a, test.b, test.c), 2, (client, worker) -> {
            for (int i = 0; i < 3; i++) {
                try (Hold hold = twoPermits(client, test).acquire(1, LONGEST_WAIT)) {
                    assertThat(taken.incrementAndGet()).isLessThanOrEqualTo(2);
                    Thread.sleep(5);
                    taken.decrementAndGet();
                }
            }
        });

        test.awaitFree(test.name);
    }

    /** Release 0.1.0 has only the fixed semaphore, which must not grant further permits under the same name. */
    @Check
    default void aFixedSemaphoreOfTheSameNameIsRefused(Fixture test) throws InterruptedException {
        try (Hold hold = twoPermits(test.a, test).acquire(1, LONGEST_WAIT)) {
            assertThatThrownBy(() -> test.b.semaphore(test.name, 2).acquire(1, ZERO))
                    .isInstanceOf(CapacityMismatchException.class);
        }
    }

    private static ResizableSemaphore twoPermits(Baton client, Fixture test) {
        return client.resizableSemaphore(test.name, 2);
    }
}
