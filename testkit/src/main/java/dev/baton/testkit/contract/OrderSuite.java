package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.throughout;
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
    @Check.Lengthy
    default void waitersKeepTheirPlacesForLongerThanTheirLease(Mutex mutex, Fixture s) throws InterruptedException {
        Hold hold = mutex.acquire(s.a, s.name);
        List<Integer> served = new CopyOnWriteArrayList<>();
        List<Task<Boolean>> waiters = lineUp(mutex, s, List.of(s.b, s.brief, s.c), served);

        throughout(LEASE.multipliedBy(2), () -> assertThat(served).isEmpty());
        hold.close();

        waiters.forEach(Await::join);
        assertThat(served).containsExactly(0, 1, 2);
    }

    @Check
    default void aFairLockServesTheThreadsOfAllProcessesInOrder(Fixture s) throws InterruptedException {
        Hold hold = Mutex.FAIR_LOCK.acquire(s.a, s.name);
        List<Integer> served = new CopyOnWriteArrayList<>();
        List<Task<Boolean>> waiters = lineUp(Mutex.FAIR_LOCK, s, List.of(s.b, s.a, s.b, s.b, s.c, s.a), served);

        hold.close();

        waiters.forEach(Await::join);
        assertThat(served).containsExactly(0, 1, 2, 3, 4, 5);
    }

    @Check
    default void aProcessWithEagerThreadsGivesOthersTheirTurn(Fixture s) throws InterruptedException {
        AtomicBoolean enough = new AtomicBoolean();
        AtomicInteger turns = new AtomicInteger();
        Task<Boolean> eager = s.run(() -> s.onEach(List.of(s.a), 3, (client, worker) -> {
            while (!enough.get()) {
                client.lock(s.name).call(LONGEST_WAIT, hold -> {
                    Thread.sleep(2);
                    return turns.incrementAndGet();
                });
            }
        }));
        eventually(() -> assertThat(turns).hasValueGreaterThan(5));

        try (Hold hold = Mutex.LOCK.acquire(s.b, s.name, LONGEST_WAIT.dividedBy(2))) {
            assertThat(hold.isValid()).isTrue();
        } finally {
            enough.set(true);
        }
        join(eager);
    }

    @Check
    default void readersWhoComeAfterAWaitingWriterQueueBehindIt(Fixture s) throws InterruptedException {
        Hold early = read(s.a, s).acquire(LONGEST_WAIT);
        CompletableFuture<Hold> writer = Mutex.WRITE_LOCK.acquireAsync(s.b, s.name);
        s.awaitWaiters(s.name, 1);
        CompletableFuture<Hold> late = read(s.a, s).acquireAsync(LONGEST_WAIT);
        s.awaitWaiters(s.name, 2);
        assertThat(read(s.c, s).tryLock()).isFalse();
        read(s.a, s).acquire(LONGEST_WAIT).close(); // Re-entry must not wait for the writer that waits for it.

        early.close();

        Hold writing = join(writer);
        assertThat(late).isNotDone();
        writing.close();
        join(late).close();
    }

    @Check
    default void waitersAreShownInOrderOfArrival(Fixture s) throws InterruptedException {
        Hold hold = Mutex.LOCK.acquire(s.a, s.name);
        List<Task<Boolean>> waiters = lineUp(Mutex.LOCK, s, List.of(s.c, s.b), new CopyOnWriteArrayList<>());

        assertThat(s.show(s.name).waiters())
                .allMatch(waiter -> waiter.token().isEmpty())
                .allMatch(waiter -> waiter.owner().thread().equals(s.name))
                .extracting(waiter -> waiter.owner().application())
                .containsExactly("c", "b");

        hold.close();
        waiters.forEach(Await::join);
    }

    /** Starts one waiter for each client, each after the one before is in the store's queue. */
    private static List<Task<Boolean>> lineUp(Mutex mutex, Fixture s, List<Baton> clients, List<Integer> served) {
        List<Task<Boolean>> waiters = new ArrayList<>();
        for (Baton client : clients) {
            int place = waiters.size();
            waiters.add(s.run(() -> {
                Hold hold = mutex.acquire(client, s.name);
                served.add(place);
                hold.close();
            }));
            s.awaitWaiters(s.name, place + 1);
        }
        return waiters;
    }
}
