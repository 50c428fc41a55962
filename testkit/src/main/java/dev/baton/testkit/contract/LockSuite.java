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

/** What a mutex that belongs to a thread adds: re-entry, ownership, and the rules of {@code Lock}. */
@SuppressWarnings("LockNotBeforeTry") // The steps between lock and unlock are what is tested.
interface LockSuite {

    @Check.EachLock
    default void reentryKeepsTheTokenAndTheLastReleaseFrees(Mutex mutex, Fixture s) throws InterruptedException {
        try (Hold outer = mutex.acquire(s.a, s.name)) {
            try (Hold inner = mutex.acquire(s.a, s.name)) {
                assertThat(inner.token()).isEqualTo(outer.token());
                assertThat(mutex.lock(s.a, s.name).getHoldCount()).isEqualTo(2);
            }
            assertThat(mutex.lock(s.a, s.name).isHeldByCurrentThread()).isTrue();
            mutex.assertBusy(s.b, s.name);
        }

        assertThat(mutex.lock(s.a, s.name).isHeldByCurrentThread()).isFalse();
        mutex.assertFree(s.b, s.name);
    }

    @Check.EachLock
    default void onlyTheHoldingThreadMayRelease(Mutex mutex, Fixture s) throws InterruptedException {
        DistributedLock lock = mutex.lock(s.a, s.name);
        try (Hold hold = lock.acquire(LONGEST_WAIT)) {
            assertThat(failureOf(s.run(lock::unlock))).isInstanceOf(IllegalMonitorStateException.class);
            assertThat(failureOf(s.run(hold::close))).isInstanceOf(IllegalMonitorStateException.class);
            assertThatThrownBy(mutex.lock(s.b, s.name)::unlock).isInstanceOf(IllegalMonitorStateException.class);

            assertThat(hold.isValid()).isTrue();
            assertThat(mutex.lock(s.b, s.name).tryLock()).isFalse();
        }
        assertThatThrownBy(lock::unlock).isInstanceOf(IllegalMonitorStateException.class);
    }

    @Check.EachLock
    default void lockKeepsWaitingThroughAnInterruptAndKeepsTheFlag(Mutex mutex, Fixture s) throws InterruptedException {
        Hold hold = mutex.acquire(s.a, s.name);
        DistributedLock lock = mutex.lock(s.b, s.name);
        Task<Boolean> waiter = s.call(() -> {
                    lock.lock();
                    boolean heldAndFlagged = lock.isHeldByCurrentThread() && Thread.interrupted();
                    lock.unlock();
                    return heldAndFlagged;
                })
                .blocked();

        waiter.interrupt();
        waiter.blocked();
        hold.close();

        assertThat(join(waiter)).isTrue();
    }

    @Check.EachLock
    default void anInterruptibleCallFromAnInterruptedThreadTakesNothing(Mutex mutex, Fixture s)
            throws InterruptedException {
        DistributedLock lock = mutex.lock(s.a, s.name);

        Thread.currentThread().interrupt();
        assertThatThrownBy(lock::lockInterruptibly).isInstanceOf(InterruptedException.class);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> lock.tryLock(1, TimeUnit.SECONDS)).isInstanceOf(InterruptedException.class);

        assertThat(Thread.interrupted()).isFalse();
        mutex.assertFree(s.b, s.name);
    }

    @Check.EachLock
    default void callReleasesWhenItsBodyThrows(Mutex mutex, Fixture s) throws InterruptedException {
        IOException failure = new IOException("from the body");

        assertThatThrownBy(() -> mutex.lock(s.a, s.name).call(ChronoUnit.FOREVER.getDuration(), hold -> {
                    throw failure;
                }))
                .isSameAs(failure);

        mutex.assertFree(s.b, s.name);
    }

    @Check.EachLock
    default void everyExclusiveLockOfANameIsTheSameLock(Mutex mutex, Fixture s) throws InterruptedException {
        Hold hold = mutex.acquire(s.a, s.name);
        Mutex.LOCK.assertBusy(s.b, s.name);
        hold.close();

        try (Hold ordinary = Mutex.LOCK.acquire(s.b, s.name)) {
            assertThat(ordinary.token()).isGreaterThan(hold.token());
            mutex.assertBusy(s.a, s.name);
        }
    }
}
