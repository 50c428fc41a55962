package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.since;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.DeadlockException;
import dev.baton.Hold;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A deadlock is detected and broken. A wait that is only long is not reported as a deadlock. */
interface DeadlockSuite {

    /** This test has a time limit and needs many round trips in a row, so it runs alone, after the other tests. */
    @Check
    @Order(Integer.MAX_VALUE)
    @ResourceLock(StoreContract.STORE)
    default void eachDeadlockIsBrokenWithinFiveSecondsByFailingOneCall(Fixture two, Fixture three) {
        Task<Boolean> shorter = two.run(() -> breakCycle(two, 2));
        breakCycle(three, 3);
        Await.join(shorter);
    }

    /** Each lock is held for so long that every waiter looks for a cycle, while the chain of waits keeps changing. */
    @Check
    @Check.Slow
    default void longWaitsUnderOrderedLockingAreNotReportedAsADeadlock(Fixture test) {
        List<Baton> clients = List.of(test.a, test.b, test.c);
        AtomicInteger finished = new AtomicInteger();

        test.runOnEach(
                clients,
                2,
                (client, worker) -> client.lock(test.name(worker % 3))
                        .call(
                                LONGEST_WAIT,
                                outer -> client.lock(test.name(worker % 3 + 1)).call(LONGEST_WAIT, inner -> {
                                    Thread.sleep(1300);
                                    return finished.incrementAndGet();
                                })));

        assertThat(finished).hasValue(6);
    }

    private static void breakCycle(Fixture test, int length) {
        CyclicBarrier allHold = new CyclicBarrier(length);
        List<DeadlockException> victims = new CopyOnWriteArrayList<>();

        test.runOnEach(List.of(test.a, test.b, test.c).subList(0, length), 1, (client, position) -> {
            Hold own = Mutex.LOCK.acquire(client, test.name(position));
            allHold.await();
            long start = System.nanoTime();
            try {
                Mutex.LOCK.acquire(client, test.name((position + 1) % length)).close();
            } catch (DeadlockException victim) {
                assertThat(since(start)).isLessThan(Duration.ofSeconds(5));
                victims.add(victim);
            }
            assertThat(own.isValid()).isTrue();
            own.close();
        });

        assertThat(victims).hasSize(1);
        assertThat(victims.get(0).getMessage()).contains(test.names(length));
    }
}
