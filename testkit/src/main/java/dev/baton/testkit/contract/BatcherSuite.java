package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.SHORT_WAIT;
import static dev.baton.testkit.contract.Await.failureOf;
import static dev.baton.testkit.contract.Await.join;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Batcher;
import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** A batcher passes each item to its body at most once and under the lock. Each caller gets the outcome of its item. */
interface BatcherSuite {

    @Check
    default void batchesOfSeveralProcessesNeverOverlapAndEachCallerGetsItsOwnResult(Fixture test) {
        AtomicInteger inside = new AtomicInteger();
        AtomicLong lastToken = new AtomicLong();
        List<Integer> handled = new CopyOnWriteArrayList<>();
        Batcher.Body<Integer, Integer> body = (name, hold, items) -> {
            assertThat(inside.incrementAndGet()).isOne();
            assertThat(hold.token()).isGreaterThanOrEqualTo(lastToken.getAndSet(hold.token()));
            Thread.sleep(2);
            handled.addAll(items);
            inside.decrementAndGet();
            return items.stream().map(item -> -item).toList();
        };
        Map<Baton, Batcher<Integer, Integer>> batchers =
                Map.of(test.a, test.a.batcher(body), test.b, test.b.batcher(body));

        test.runOnEach(List.of(test.a, test.b), 6, (client, worker) -> {
            for (int item = worker * 3; item < worker * 3 + 3; item++) {
                assertThat(Objects.requireNonNull(batchers.get(client)).call(test.name, item, LONGEST_WAIT))
                        .isEqualTo(-item);
            }
        });

        assertThat(handled).hasSize(36).doesNotHaveDuplicates();
        test.awaitFree(test.name);
    }

    @Check
    default void callsThatWaitTogetherAreBatchedInOrderUpToTheLimit(Fixture test) throws InterruptedException {
        List<List<Integer>> batches = new CopyOnWriteArrayList<>();
        Batcher<Integer, Integer> batcher = recording(test.a, batches).withMaxBatchSize(3);
        Hold blocker = Mutex.LOCK.acquire(test.b, test.name);
        List<CompletableFuture<Integer>> calls = IntStream.range(0, 5)
                .mapToObj(item -> batcher.callAsync(test.name, item, LONGEST_WAIT))
                .toList();

        blocker.close();

        assertThat(calls).map(Await::join).containsExactly(0, 1, 2, 3, 4);
        assertThat(batches).containsExactly(List.of(0, 1, 2), List.of(3, 4));
    }

    @Check
    default void theBodyNeverSeesACallThatTimedOutOrWasCancelled(Fixture test) throws InterruptedException {
        List<List<Integer>> batches = new CopyOnWriteArrayList<>();
        Batcher<Integer, Integer> batcher = recording(test.a, batches);
        Hold blocker = Mutex.LOCK.acquire(test.b, test.name);
        CompletableFuture<Integer> waiting = batcher.callAsync(test.name, 1, LONGEST_WAIT);

        assertThatThrownBy(() -> batcher.call(test.name, 2, ZERO)).isInstanceOf(LockTimeoutException.class);
        assertThat(failureOf(batcher.callAsync(test.name, 3, SHORT_WAIT))).isInstanceOf(LockTimeoutException.class);
        batcher.callAsync(test.name, 4, LONGEST_WAIT).cancel(false);
        blocker.close();

        assertThat(join(waiting)).isOne();
        test.awaitFree(test.name);
        assertThat(batcher.call(test.name, 5, LONGEST_WAIT)).isEqualTo(5);
        assertThat(batches).containsExactly(List.of(1), List.of(5));
    }

    @Check
    default void aBatcherWithdrawsItsClaimWhenItsLastCallGivesUp(Fixture test) throws InterruptedException {
        Hold blocker = Mutex.LOCK.acquire(test.b, test.name);
        Task<Integer> call = test.call(
                        () -> recording(test.a, new ArrayList<>()).call(test.name, 1, LONGEST_WAIT))
                .awaitBlocked();

        call.interrupt();

        assertThat(failureOf(call)).isInstanceOf(InterruptedException.class);
        test.awaitWaiters(test.name, 0);
        blocker.close();
        test.awaitFree(test.name);
    }

    @Check
    default void aBatchWhoseHoldIsLostFails(Fixture test) {
        Batcher<Integer, Integer> batcher = test.a.batcher((name, hold, items) -> {
            test.awaitHolder(name);
            test.a.inspector().revoke(name);
            return items;
        });

        assertThatThrownBy(() -> batcher.call(test.name, 1, LONGEST_WAIT)).isInstanceOf(LockLostException.class);
    }

    private static Batcher<Integer, Integer> recording(Baton client, List<List<Integer>> batches) {
        return client.batcher((name, hold, items) -> {
            batches.add(items);
            return items;
        });
    }
}
