package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.SHORT_WAIT;
import static dev.baton.testkit.contract.Await.assertThroughout;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.LockLostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A hold is renewed while its holder lives. It ends after its maximum time, or when its thread has ended. */
interface LeaseSuite {

    @Check.EachMutex
    @Check.Slow
    default void aHoldIsRenewedForLongerThanItsLease(Mutex mutex, Fixture test) throws InterruptedException {
        Hold hold = mutex.acquire(test.shortLease, test.name);
        CompletableFuture<Hold> waiter = mutex.acquireAsync(test.b, test.name);

        assertThroughout(LEASE.multipliedBy(3), () -> {
            assertThat(hold.validFor()).isPositive().isLessThan(LEASE);
            assertThat(waiter).isNotDone();
        });

        hold.close();
        join(waiter).close();
    }

    @Check
    @Check.Slow
    default void manyHoldsAreRenewedWhileOneIsRevokedAndOtherLocksAreUsed(Fixture test) throws InterruptedException {
        List<CompletableFuture<Hold>> requested = test.names(100).stream()
                .map(name -> Mutex.LOCK.acquireAsync(test.shortLease, name))
                .toList();
        List<Hold> holds = requested.stream().map(Await::join).toList();
        test.a.inspector().revoke(test.name(0), test.awaitHolder(test.name(0)).id());
        List<Hold> others = holds.subList(1, holds.size());

        assertThroughout(LEASE.multipliedBy(2), () -> {
            join(Mutex.LOCK.acquireAsync(test.shortLease, test.name("churn" + System.nanoTime())))
                    .close();
            assertThat(others).allMatch(Hold::isValid);
        });

        assertThatThrownBy(holds.get(0)::close).isInstanceOf(LockLostException.class);
        test.runOnEach(
                List.of(test.shortLease),
                others.size() / 9,
                (client, worker) -> others.subList(worker * 9, worker * 9 + 9).forEach(Hold::close));
    }

    @Check.EachLock
    default void aHoldIsLostAfterItsMaximumTimeAndClosingItDoesNotAffectTheNextHolder(Mutex mutex, Fixture test)
            throws Exception {
        DistributedLock lock = mutex.lock(test.a, test.name);
        Hold limited = lock.withMaxHold(SHORT_WAIT).acquire(LONGEST_WAIT);
        CompletableFuture<Boolean> lossReported = new CompletableFuture<>();
        limited.onLost(() -> lossReported.complete(true));

        try (Hold successor = join(mutex.acquireAsync(test.b, test.name))) {
            assertThat(limited.isValid()).isFalse();
            assertThat(join(lossReported)).isTrue();
            assertThat(lock.isHeldByCurrentThread()).isFalse();
            assertThatThrownBy(lock::tryLock).isInstanceOf(LockLostException.class);
            assertThatThrownBy(limited::close).isInstanceOf(LockLostException.class);

            assertThat(successor.token()).isGreaterThan(limited.token());
            mutex.assertBusy(test.c, test.name);
        }
    }

    @Check
    default void anExceptionOfTheBodyIsThrownAndTheLossIsSuppressed(Fixture test) {
        DistributedLock lock = test.a.lock(test.name).withMaxHold(SHORT_WAIT);

        assertThatThrownBy(() -> lock.call(LONGEST_WAIT, hold -> {
                    eventually(() -> assertThat(hold.isValid()).isFalse());
                    throw new ArithmeticException();
                }))
                .isInstanceOf(ArithmeticException.class)
                .satisfies(e -> assertThat(e.getSuppressed()).hasExactlyElementsOfTypes(LockLostException.class));
    }

    @Check
    default void aLockIsFreedWhenItsThreadEnds(Fixture test) throws InterruptedException {
        Hold abandoned = join(test.call(() -> Mutex.LOCK.acquire(test.shortLease, test.name)));

        try (Hold successor = Mutex.LOCK.acquire(test.b, test.name)) {
            assertThat(abandoned.isValid()).isFalse();
            assertThat(successor.token()).isGreaterThan(abandoned.token());
        }
    }
}
