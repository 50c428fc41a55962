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
    default void aLargerCapacityLetsAWaiterInWhileOthersStillHold(Fixture s) throws InterruptedException {
        Hold two = ofTwo(s.a, s).acquire(2, LONGEST_WAIT);
        CompletableFuture<Hold> waiter = ofTwo(s.b, s).acquireAsync(1, LONGEST_WAIT);
        s.awaitWaiters(s.name, 1);

        ofTwo(s.c, s).setCapacity(3);

        try (two;
                Hold third = join(waiter)) {
            assertThat(two.isValid() && third.isValid()).isTrue();
            assertThat(ofTwo(s.c, s).tryAcquire(1, ZERO)).isEmpty();
            assertThat(ofTwo(s.d, s).capacity()).isEqualTo(3);
        }
        ofTwo(s.d, s).resetCapacity();
        assertThat(ofTwo(s.a, s).capacity()).isEqualTo(2);
        s.awaitFree(s.name);
    }

    @Check
    default void aSmallerCapacityCountsThePermitsThatAreStillHeld(Fixture s) throws InterruptedException {
        Hold first = ofTwo(s.a, s).acquire(1, ZERO);
        Hold second = ofTwo(s.b, s).acquire(1, ZERO);
        CompletableFuture<Hold> waiter = ofTwo(s.c, s).acquireAsync(1, LONGEST_WAIT);
        s.awaitWaiters(s.name, 1);

        ofTwo(s.d, s).setCapacity(1);
        first.close();

        assertPending(waiter);
        assertThat(second.isValid()).isTrue();
        second.close();
        join(waiter).close();
        s.awaitFree(s.name);
    }

    @Check
    default void aCapacityOfZeroLetsNobodyInUntilItIsRaised(Fixture s) throws InterruptedException {
        ofTwo(s.a, s).setCapacity(0);
        assertThat(ofTwo(s.b, s).tryAcquire(1, ZERO)).isEmpty();
        CompletableFuture<Boolean> waiter =
                ofTwo(s.b, s).callAsync(3, LONGEST_WAIT, hold -> CompletableFuture.completedFuture(hold.isValid()));
        assertPending(waiter);

        ofTwo(s.a, s).setCapacity(3);

        assertThat(join(waiter)).isTrue();
        s.awaitFree(s.name);
    }

    @Check
    default void contendersNeverExceedAResizableCapacity(Fixture s) {
        AtomicInteger taken = new AtomicInteger();

        s.onEach(List.of(s.a, s.b, s.c), 2, (client, worker) -> {
            for (int i = 0; i < 3; i++) {
                try (Hold hold = ofTwo(client, s).acquire(1, LONGEST_WAIT)) {
                    assertThat(taken.incrementAndGet()).isLessThanOrEqualTo(2);
                    Thread.sleep(5);
                    taken.decrementAndGet();
                }
            }
        });

        s.awaitFree(s.name);
    }

    /** Older releases know only the fixed semaphore, and must not count permits of their own beside these. */
    @Check
    default void aFixedSemaphoreOfTheSameNameIsRefused(Fixture s) throws InterruptedException {
        try (Hold hold = ofTwo(s.a, s).acquire(1, LONGEST_WAIT)) {
            assertThatThrownBy(() -> s.b.semaphore(s.name, 2).acquire(1, ZERO))
                    .isInstanceOf(CapacityMismatchException.class);
        }
    }

    private static ResizableSemaphore ofTwo(Baton client, Fixture s) {
        return client.resizableSemaphore(s.name, 2);
    }
}
