package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.failureOf;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.since;
import static dev.baton.testkit.contract.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockLostException;
import java.time.Duration;

/** Closing a client fails its waiters, and never pulls a lock from under a holder that is still running. */
interface ShutdownSuite {

    @Check
    @Check.Lengthy
    default void aHolderKeepsItsLockThroughTheGraceTimeWhileWaitersFail(Fixture s) throws InterruptedException {
        Baton closing = s.connect(s.builder().lease(LEASE).shutdownGrace(LONGEST_WAIT.multipliedBy(2)));
        Hold elsewhere = Mutex.LOCK.acquire(s.a, s.name("busy"));
        Hold running = Mutex.LOCK.acquire(closing, s.name);
        Task<Hold> waiter =
                s.call(() -> Mutex.LOCK.acquire(closing, s.name("busy"))).blocked();

        Task<Boolean> closed = s.run(closing::close);

        assertThat(failureOf(waiter)).isInstanceOf(IllegalStateException.class);
        throughout(LEASE, () -> assertThat(running.isValid()).isTrue());
        Mutex.LOCK.assertBusy(s.b, s.name);
        running.close();
        join(closed);
        Mutex.LOCK.assertFree(s.b, s.name);
        elsewhere.close();
    }

    @Check
    @Check.Lengthy
    default void aHolderThatOutlastsTheGraceTimeIsToldAndItsClaimLeftToExpire(Fixture s) throws InterruptedException {
        Baton closing = s.connect(s.builder().lease(LEASE));
        Hold running = Mutex.LOCK.acquire(closing, s.name);
        long start = System.nanoTime();
        Duration trusted = running.validFor();

        closing.close();

        assertThat(running.isValid()).isFalse();
        try (Hold successor = Mutex.LOCK.acquire(s.b, s.name)) {
            assertThat(since(start)).isGreaterThan(trusted);
            assertThat(successor.token()).isGreaterThan(running.token());
        }
        assertThatThrownBy(running::close).isInstanceOf(LockLostException.class);
    }
}
