package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.failureOf;
import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.DistributedLock;
import dev.baton.Hold;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** The further rules for locks that belong to a thread: re-entry, ownership, and those of {@code Lock}. */
@SuppressWarnings("LockNotBeforeTry") // The steps between lock and unlock are what is tested.
interface LockSuite {

    @Check.EachLock
    default void reentryKeepsTheTokenAndOnlyTheLastReleaseFreesTheLock(Mutex mutex, Fixture test)
            throws InterruptedException {
        try (Hold outer = mutex.acquire(test.a, test.name)) {
            try (Hold inner = mutex.acquire(test.a, test.name)) {
                assertThat(inner.token()).isEqualTo(outer.token());
                assertThat(mutex.lock(test.a, test.name).getHoldCount()).isEqualTo(2);
            }
            assertThat(mutex.lock(test.a, test.name).isHeldByCurrentThread()).isTrue();
            mutex.assertBusy(test.b, test.name);
        }

        assertThat(mutex.lock(test.a, test.name).isHeldByCurrentThread()).isFalse();
        mutex.assertFree(test.b, test.name);
    }

    @Check.EachLock
    default void onlyTheHoldingThreadMayRelease(Mutex mutex, Fixture test) throws InterruptedException {
        DistributedLock lock = mutex.lock(test.a, test.name);
        try (Hold hold = lock.acquire(LONGEST_WAIT)) {
            assertThat(failureOf(test.run(lock::unlock))).isInstanceOf(IllegalMonitorStateException.class);
            assertThat(failureOf(test.run(hold::close))).isInstanceOf(IllegalMonitorStateException.class);
            assertThatThrownBy(mutex.lock(test.b, test.name)::unlock).isInstanceOf(IllegalMonitorStateException.class);

            assertThat(hold.isValid()).isTrue();
            assertThat(mutex.lock(test.b, test.name).tryLock()).isFalse();
        }
        assertThatThrownBy(lock::unlock).isInstanceOf(IllegalMonitorStateException.class);
    }

    @Check.EachLock
    default void lockKeepsWaitingThroughAnInterruptAndKeepsTheFlag(Mutex mutex, Fixture test)
            throws InterruptedException {
        Hold hold = mutex.acquire(test.a, test.name);
        DistributedLock lock = mutex.lock(test.b, test.name);
        Task<Boolean> waiter = test.call(() -> {
                    lock.lock();
                    boolean heldAndFlagged = lock.isHeldByCurrentThread() && Thread.interrupted();
                    lock.unlock();
                    return heldAndFlagged;
                })
                .awaitBlocked();

        waiter.interrupt();
        waiter.awaitBlocked();
        hold.close();

        assertThat(join(waiter)).isTrue();
    }

    @Check.EachLock
    default void anInterruptibleCallFromAnInterruptedThreadDoesNotAcquire(Mutex mutex, Fixture test)
            throws InterruptedException {
        DistributedLock lock = mutex.lock(test.a, test.name);

        Thread.currentThread().interrupt();
        assertThatThrownBy(lock::lockInterruptibly).isInstanceOf(InterruptedException.class);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> lock.tryLock(1, TimeUnit.SECONDS)).isInstanceOf(InterruptedException.class);

        assertThat(Thread.interrupted()).isFalse();
        mutex.assertFree(test.b, test.name);
    }

    @Check.EachLock
    default void callReleasesWhenItsBodyThrows(Mutex mutex, Fixture test) throws InterruptedException {
        IOException failure = new IOException("from the body");

        assertThatThrownBy(() -> mutex.lock(test.a, test.name).call(ChronoUnit.FOREVER.getDuration(), hold -> {
                    throw failure;
                }))
                .isSameAs(failure);

        mutex.assertFree(test.b, test.name);
    }

    @Check.EachLock
    default void everyExclusiveLockOfANameIsTheSameLock(Mutex mutex, Fixture test) throws InterruptedException {
        Hold hold = mutex.acquire(test.a, test.name);
        Mutex.LOCK.assertBusy(test.b, test.name);
        hold.close();

        try (Hold ordinary = Mutex.LOCK.acquire(test.b, test.name)) {
            assertThat(ordinary.token()).isGreaterThan(hold.token());
            mutex.assertBusy(test.a, test.name);
        }
    }
}
