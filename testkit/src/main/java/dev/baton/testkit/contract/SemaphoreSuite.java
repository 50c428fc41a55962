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

/** Permits are never exceeded, and never made up. */
interface SemaphoreSuite {

    @Check
    default void permitsAreTakenAllOrNoneAndReturnedOnce(Fixture s) throws InterruptedException {
        Hold two = ofThree(s.a, s).acquire(2, LONGEST_WAIT);
        assertThat(two.isExclusive()).isFalse();
        assertThat(ofThree(s.b, s).tryAcquire(2, ZERO)).isEmpty();
        Hold one = ofThree(s.b, s).acquire(1, ZERO);
        assertThat(ofThree(s.b, s).tryAcquire(1, ZERO)).isEmpty();

        one.close();
        one.close();

        assertThat(ofThree(s.c, s).tryAcquire(2, ZERO)).isEmpty();
        two.close();
        ofThree(s.c, s).acquire(3, ZERO).close();
    }

    @Check
    default void contendersNeverExceedTheCapacity(Fixture s) {
        AtomicInteger taken = new AtomicInteger();

        s.onEach(List.of(s.a, s.b, s.c), 2, (client, worker) -> {
            for (int i = 0; i < 6; i++) {
                int permits = 1 + (worker + i) % 3;
                Hold hold = ofThree(client, s).acquire(permits, LONGEST_WAIT);
                assertThat(taken.addAndGet(permits)).isLessThanOrEqualTo(3);
                Thread.sleep(2);
                taken.addAndGet(-permits);
                hold.close();
            }
        });

        s.awaitFree(s.name);
    }

    @Check
    default void aLargeRequestIsNotOvertakenBySmallOnes(Fixture s) throws InterruptedException {
        Hold one = ofThree(s.a, s).acquire(1, LONGEST_WAIT);
        CompletableFuture<Hold> large = ofThree(s.b, s).acquireAsync(3, LONGEST_WAIT);
        s.awaitWaiters(s.name, 1);
        CompletableFuture<Hold> small = ofThree(s.c, s).acquireAsync(1, LONGEST_WAIT);
        assertPending(small);

        one.close();

        join(large).close();
        join(small).close();
    }

    @Check
    default void clientsThatDisagreeOnTheCapacityGetAnErrorAndNoPermit(Fixture s) throws InterruptedException {
        try (Hold hold = ofThree(s.a, s).acquire(3, LONGEST_WAIT)) {
            for (Baton client : List.of(s.a, s.b)) {
                assertThatThrownBy(() -> client.semaphore(s.name, 5).acquire(1, LONGEST_WAIT))
                        .isInstanceOf(CapacityMismatchException.class)
                        .hasMessageContainingAll(s.name, "3", "5");
            }

            assertThat(hold.isValid()).isTrue();
            assertThat(s.show(s.name).holders()).singleElement().matches(only -> only.permits() == 3);
            s.awaitWaiters(s.name, 0);
        }
    }

    @Check
    default void oneNameIsNotBothLockAndSemaphore(Fixture s) throws InterruptedException {
        Hold permit = ofThree(s.a, s).acquire(1, LONGEST_WAIT);
        assertThatThrownBy(() -> Mutex.LOCK.acquire(s.b, s.name)).isInstanceOf(CapacityMismatchException.class);
        permit.close();

        Hold lock = Mutex.LOCK.acquire(s.b, s.name);
        assertThatThrownBy(() -> ofThree(s.a, s).acquire(1, LONGEST_WAIT))
                .isInstanceOf(CapacityMismatchException.class);
        lock.close();
        s.awaitFree(s.name);
    }

    @Check
    default void impossibleNumbersOfPermitsAreRefused(Fixture s) {
        for (int capacity : List.of(0, -1)) {
            assertThatIllegalArgumentException().isThrownBy(() -> s.a.semaphore(s.name, capacity));
        }
        for (int permits : List.of(0, -1, 4)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ofThree(s.a, s).acquire(permits, LONGEST_WAIT));
        }
        assertThat(s.show(s.name).isFree()).isTrue();
    }

    private static DistributedSemaphore ofThree(Baton client, Fixture s) {
        return client.semaphore(s.name, 3);
    }
}
