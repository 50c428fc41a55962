package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.assertThroughout;
import static dev.baton.testkit.contract.Await.failureOf;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.since;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockLostException;
import java.time.Duration;

/** Closing a client fails its waiters, but does not release a lock whose holder is still running. */
interface ShutdownSuite {

    @Check
    @Check.Slow
    default void aHolderKeepsItsLockThroughTheGraceTimeWhileWaitersFail(Fixture test) throws InterruptedException {
        Baton closing = test.connect(test.builder().lease(LEASE).shutdownGrace(LONGEST_WAIT.multipliedBy(2)));
        Hold otherLock = Mutex.LOCK.acquire(test.a, test.name("busy"));
        Hold running = Mutex.LOCK.acquire(closing, test.name);
        Task<Hold> waiter =
                test.call(() -> Mutex.LOCK.acquire(closing, test.name("busy"))).awaitBlocked();

        Task<Boolean> closed = test.run(closing::close);

        assertThat(failureOf(waiter)).isInstanceOf(IllegalStateException.class);
        assertThroughout(LEASE, () -> assertThat(running.isValid()).isTrue());
        Mutex.LOCK.assertBusy(test.b, test.name);
        running.close();
        join(closed);
        Mutex.LOCK.assertFree(test.b, test.name);
        otherLock.close();
    }

    @Check
    @Check.Slow
    default void aHoldThatOutlastsTheGraceTimeIsLostAndItsClaimExpires(Fixture test) throws InterruptedException {
        Baton closing = test.connect(test.builder().lease(LEASE));
        Hold running = Mutex.LOCK.acquire(closing, test.name);
        long start = System.nanoTime();
        Duration trusted = running.validFor();

        closing.close();

        assertThat(running.isValid()).isFalse();
        try (Hold successor = Mutex.LOCK.acquire(test.b, test.name)) {
            assertThat(since(start)).isGreaterThan(trusted);
            assertThat(successor.token()).isGreaterThan(running.token());
        }
        assertThatThrownBy(running::close).isInstanceOf(LockLostException.class);
    }
}
