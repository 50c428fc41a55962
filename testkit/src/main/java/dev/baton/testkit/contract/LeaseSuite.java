package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.MOMENT;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.LockLostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A live holder keeps its lock, and one that cannot go on does not. */
interface LeaseSuite {

    @Check.EachMutex
    @Check.Lengthy
    default void aLiveHolderOutlastsItsLease(Mutex mutex, Fixture s) throws InterruptedException {
        Hold hold = mutex.acquire(s.brief, s.name);
        CompletableFuture<Hold> waiter = mutex.acquireAsync(s.b, s.name);

        throughout(LEASE.multipliedBy(3), () -> {
            assertThat(hold.validFor()).isPositive().isLessThan(LEASE);
            assertThat(waiter).isNotDone();
        });

        hold.close();
        join(waiter).close();
    }

    @Check
    @Check.Lengthy
    default void manyHoldsAreRenewedBesideChurnAndOneThatIsLost(Fixture s) throws InterruptedException {
        List<CompletableFuture<Hold>> asked = s.names(100).stream()
                .map(name -> Mutex.LOCK.acquireAsync(s.brief, name))
                .toList();
        List<Hold> holds = asked.stream().map(Await::join).toList();
        s.a.inspector().revoke(s.name(0), s.awaitHolder(s.name(0)).id());
        List<Hold> others = holds.subList(1, holds.size());

        throughout(LEASE.multipliedBy(2), () -> {
            join(Mutex.LOCK.acquireAsync(s.brief, s.name("churn" + System.nanoTime())))
                    .close();
            assertThat(others).allMatch(Hold::isValid);
        });

        assertThatThrownBy(holds.get(0)::close).isInstanceOf(LockLostException.class);
        s.onEach(
                List.of(s.brief),
                others.size() / 9,
                (client, worker) -> others.subList(worker * 9, worker * 9 + 9).forEach(Hold::close));
    }

    @Check.EachLock
    default void aHoldIsLostAtItsMaximumAndItsLateReleaseHarmsNobody(Mutex mutex, Fixture s) throws Exception {
        DistributedLock lock = mutex.lock(s.a, s.name);
        Hold limited = lock.withMaxHold(MOMENT).acquire(LONGEST_WAIT);
        CompletableFuture<Boolean> told = new CompletableFuture<>();
        limited.onLost(() -> told.complete(true));

        try (Hold successor = join(mutex.acquireAsync(s.b, s.name))) {
            assertThat(limited.isValid()).isFalse();
            assertThat(join(told)).isTrue();
            assertThat(lock.isHeldByCurrentThread()).isFalse();
            assertThatThrownBy(lock::tryLock).isInstanceOf(LockLostException.class);
            assertThatThrownBy(limited::close).isInstanceOf(LockLostException.class);

            assertThat(successor.token()).isGreaterThan(limited.token());
            mutex.assertBusy(s.c, s.name);
        }
    }

    @Check
    default void theBodysExceptionComesBeforeTheLoss(Fixture s) {
        DistributedLock lock = s.a.lock(s.name).withMaxHold(MOMENT);

        assertThatThrownBy(() -> lock.call(LONGEST_WAIT, hold -> {
                    eventually(() -> assertThat(hold.isValid()).isFalse());
                    throw new ArithmeticException();
                }))
                .isInstanceOf(ArithmeticException.class)
                .satisfies(e -> assertThat(e.getSuppressed()).hasExactlyElementsOfTypes(LockLostException.class));
    }

    @Check
    default void aLockIsFreedWhenItsThreadEnds(Fixture s) throws InterruptedException {
        Hold orphan = join(s.call(() -> Mutex.LOCK.acquire(s.brief, s.name)));

        try (Hold successor = Mutex.LOCK.acquire(s.b, s.name)) {
            assertThat(orphan.isValid()).isFalse();
            assertThat(successor.token()).isGreaterThan(orphan.token());
        }
    }
}
