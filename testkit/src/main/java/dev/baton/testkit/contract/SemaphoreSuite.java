package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.assertPending;
import static dev.baton.testkit.contract.Await.join;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.CapacityMismatchException;
import dev.baton.DistributedSemaphore;
import dev.baton.Hold;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** The held permits never exceed the capacity, and a release never adds more than were acquired. */
interface SemaphoreSuite {

    @Check
    default void aRequestGetsAllItsPermitsOrNoneAndReturnsThemOnce(Fixture test) throws InterruptedException {
        Hold two = threePermits(test.a, test).acquire(2, LONGEST_WAIT);
        assertThat(two.isExclusive()).isFalse();
        assertThat(threePermits(test.b, test).tryAcquire(2, ZERO)).isEmpty();
        Hold one = threePermits(test.b, test).acquire(1, ZERO);
        assertThat(threePermits(test.b, test).tryAcquire(1, ZERO)).isEmpty();

        one.close();
        one.close();

        assertThat(threePermits(test.c, test).tryAcquire(2, ZERO)).isEmpty();
        two.close();
        threePermits(test.c, test).acquire(3, ZERO).close();
    }

    @Check
    default void concurrentHoldersNeverExceedTheCapacity(Fixture test) {
        AtomicInteger taken = new AtomicInteger();

        test.runOnEach(List.of(test.a, test.b, test.c), 2, (client, worker) -> {
            for (int i = 0; i < 6; i++) {
                int permits = 1 + (worker + i) % 3;
                Hold hold = threePermits(client, test).acquire(permits, LONGEST_WAIT);
                assertThat(taken.addAndGet(permits)).isLessThanOrEqualTo(3);
                Thread.sleep(2);
                taken.addAndGet(-permits);
                hold.close();
            }
        });

        test.awaitFree(test.name);
    }

    @Check
    default void aLargeRequestIsNotOvertakenBySmallOnes(Fixture test) throws InterruptedException {
        Hold one = threePermits(test.a, test).acquire(1, LONGEST_WAIT);
        CompletableFuture<Hold> large = threePermits(test.b, test).acquireAsync(3, LONGEST_WAIT);
        test.awaitWaiters(test.name, 1);
        CompletableFuture<Hold> small = threePermits(test.c, test).acquireAsync(1, LONGEST_WAIT);
        assertPending(small);

        one.close();

        join(large).close();
        join(small).close();
    }

    @Check
    default void clientsThatDisagreeOnTheCapacityGetAnErrorAndNoPermit(Fixture test) throws InterruptedException {
        try (Hold hold = threePermits(test.a, test).acquire(3, LONGEST_WAIT)) {
            for (Baton client : List.of(test.a, test.b)) {
                assertThatThrownBy(() -> client.semaphore(test.name, 5).acquire(1, LONGEST_WAIT))
                        .isInstanceOf(CapacityMismatchException.class)
                        .hasMessageContainingAll(test.name, "3", "5");
            }

            assertThat(hold.isValid()).isTrue();
            assertThat(test.show(test.name).holders()).singleElement().matches(only -> only.permits() == 3);
            test.awaitWaiters(test.name, 0);
        }
    }

    @Check
    default void aNameCannotBeALockAndASemaphoreAtOnce(Fixture test) throws InterruptedException {
        Hold permit = threePermits(test.a, test).acquire(1, LONGEST_WAIT);
        assertThatThrownBy(() -> Mutex.LOCK.acquire(test.b, test.name)).isInstanceOf(CapacityMismatchException.class);
        permit.close();

        Hold lock = Mutex.LOCK.acquire(test.b, test.name);
        assertThatThrownBy(() -> threePermits(test.a, test).acquire(1, LONGEST_WAIT))
                .isInstanceOf(CapacityMismatchException.class);
        lock.close();
        test.awaitFree(test.name);
    }

    @Check
    default void invalidCapacitiesAndNumbersOfPermitsAreRefused(Fixture test) {
        for (int capacity : List.of(0, -1)) {
            assertThatIllegalArgumentException().isThrownBy(() -> test.a.semaphore(test.name, capacity));
        }
        for (int permits : List.of(0, -1, 4)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> threePermits(test.a, test).acquire(permits, LONGEST_WAIT));
        }
        assertThat(test.show(test.name).isFree()).isTrue();
    }

    private static DistributedSemaphore threePermits(Baton client, Fixture test) {
        return client.semaphore(test.name, 3);
    }
}
