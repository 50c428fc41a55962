package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.assertThroughout;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.ReadWriteSuite.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Nobody starves: processes are served in order of arrival, and the threads of a fair lock too. */
interface OrderSuite {

    @Check.EachMutex
    @Check.Slow
    default void waitersKeepTheirOrderForLongerThanTheirLease(Mutex mutex, Fixture test) throws InterruptedException {
        Hold hold = mutex.acquire(test.a, test.name);
        List<Integer> served = new CopyOnWriteArrayList<>();
        List<Task<Boolean>> waiters = enqueueWaiters(mutex, test, List.of(test.b, test.shortLease, test.c), served);

        assertThroughout(LEASE.multipliedBy(2), () -> assertThat(served).isEmpty());
        hold.close();

        waiters.forEach(Await::join);
        assertThat(served).containsExactly(0, 1, 2);
    }

    @Check
    default void aFairLockServesTheThreadsOfAllProcessesInOrder(Fixture test) throws InterruptedException {
        Hold hold = Mutex.FAIR_LOCK.acquire(test.a, test.name);
        List<Integer> served = new CopyOnWriteArrayList<>();
        List<Task<Boolean>> waiters =
                enqueueWaiters(Mutex.FAIR_LOCK, test, List.of(test.b, test.a, test.b, test.b, test.c, test.a), served);

        hold.close();

        waiters.forEach(Await::join);
        assertThat(served).containsExactly(0, 1, 2, 3, 4, 5);
    }

    @Check
    default void aProcessThatLocksAllTheTimeDoesNotStarveOthers(Fixture test) throws InterruptedException {
        AtomicBoolean stop = new AtomicBoolean();
        AtomicInteger holdCount = new AtomicInteger();
        Task<Boolean> busyThreads = test.run(() -> test.runOnEach(List.of(test.a), 3, (client, worker) -> {
            while (!stop.get()) {
                client.lock(test.name).call(LONGEST_WAIT, hold -> {
                    Thread.sleep(2);
                    return holdCount.incrementAndGet();
                });
            }
        }));
        eventually(() -> assertThat(holdCount).hasValueGreaterThan(5));

        try (Hold hold = Mutex.LOCK.acquire(test.b, test.name, LONGEST_WAIT.dividedBy(2))) {
            assertThat(hold.isValid()).isTrue();
        } finally {
            stop.set(true);
        }
        join(busyThreads);
    }

    @Check
    default void readersWhoComeAfterAWaitingWriterQueueBehindIt(Fixture test) throws InterruptedException {
        Hold early = read(test.a, test).acquire(LONGEST_WAIT);
        CompletableFuture<Hold> writer = Mutex.WRITE_LOCK.acquireAsync(test.b, test.name);
        test.awaitWaiters(test.name, 1);
        CompletableFuture<Hold> late = read(test.a, test).acquireAsync(LONGEST_WAIT);
        test.awaitWaiters(test.name, 2);
        assertThat(read(test.c, test).tryLock()).isFalse();
        read(test.a, test).acquire(LONGEST_WAIT).close(); // Re-entry must not wait for the writer that waits for it.

        early.close();

        Hold writing = join(writer);
        assertThat(late).isNotDone();
        writing.close();
        join(late).close();
    }

    @Check
    default void waitersAreShownInOrderOfArrival(Fixture test) throws InterruptedException {
        Hold hold = Mutex.LOCK.acquire(test.a, test.name);
        List<Task<Boolean>> waiters =
                enqueueWaiters(Mutex.LOCK, test, List.of(test.c, test.b), new CopyOnWriteArrayList<>());

        assertThat(test.show(test.name).waiters())
                .allMatch(waiter -> waiter.token().isEmpty())
                .allMatch(waiter -> waiter.owner().thread().equals(test.name))
                .extracting(waiter -> waiter.owner().application())
                .containsExactly("c", "b");

        hold.close();
        waiters.forEach(Await::join);
    }

    /** Starts one waiter for each client, each after the one before is in the store's queue. */
    private static List<Task<Boolean>> enqueueWaiters(
            Mutex mutex, Fixture test, List<Baton> clients, List<Integer> served) {
        List<Task<Boolean>> waiters = new ArrayList<>();
        for (Baton client : clients) {
            int position = waiters.size();
            waiters.add(test.run(() -> {
                Hold hold = mutex.acquire(client, test.name);
                served.add(position);
                hold.close();
            }));
            test.awaitWaiters(test.name, position + 1);
        }
        return waiters;
    }
}
