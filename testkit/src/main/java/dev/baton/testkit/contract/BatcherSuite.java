package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.MOMENT;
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

/** A batcher gives each item to its body at most once, under the lock, and tells each caller the truth about it. */
interface BatcherSuite {

    @Check
    default void batchesOfSeveralProcessesNeverOverlapAndEachCallerGetsItsOwnResult(Fixture s) {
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
        Map<Baton, Batcher<Integer, Integer>> batchers = Map.of(s.a, s.a.batcher(body), s.b, s.b.batcher(body));

        s.onEach(List.of(s.a, s.b), 6, (client, worker) -> {
            for (int item = worker * 3; item < worker * 3 + 3; item++) {
                assertThat(Objects.requireNonNull(batchers.get(client)).call(s.name, item, LONGEST_WAIT))
                        .isEqualTo(-item);
            }
        });

        assertThat(handled).hasSize(36).doesNotHaveDuplicates();
        s.awaitFree(s.name);
    }

    @Check
    default void callsThatWaitTogetherAreBatchedInOrderUpToTheLimit(Fixture s) throws InterruptedException {
        List<List<Integer>> batches = new CopyOnWriteArrayList<>();
        Batcher<Integer, Integer> batcher = recording(s.a, batches).withMaxBatchSize(3);
        Hold blocker = Mutex.LOCK.acquire(s.b, s.name);
        List<CompletableFuture<Integer>> calls = IntStream.range(0, 5)
                .mapToObj(item -> batcher.callAsync(s.name, item, LONGEST_WAIT))
                .toList();

        blocker.close();

        assertThat(calls).map(Await::join).containsExactly(0, 1, 2, 3, 4);
        assertThat(batches).containsExactly(List.of(0, 1, 2), List.of(3, 4));
    }

    @Check
    default void theBodyNeverSeesACallThatTimedOutOrWasCancelled(Fixture s) throws InterruptedException {
        List<List<Integer>> batches = new CopyOnWriteArrayList<>();
        Batcher<Integer, Integer> batcher = recording(s.a, batches);
        Hold blocker = Mutex.LOCK.acquire(s.b, s.name);
        CompletableFuture<Integer> patient = batcher.callAsync(s.name, 1, LONGEST_WAIT);

        assertThatThrownBy(() -> batcher.call(s.name, 2, ZERO)).isInstanceOf(LockTimeoutException.class);
        assertThat(failureOf(batcher.callAsync(s.name, 3, MOMENT))).isInstanceOf(LockTimeoutException.class);
        batcher.callAsync(s.name, 4, LONGEST_WAIT).cancel(false);
        blocker.close();

        assertThat(join(patient)).isOne();
        s.awaitFree(s.name);
        assertThat(batcher.call(s.name, 5, LONGEST_WAIT)).isEqualTo(5);
        assertThat(batches).containsExactly(List.of(1), List.of(5));
    }

    @Check
    default void aBatcherWithdrawsItsClaimWhenItsLastCallGivesUp(Fixture s) throws InterruptedException {
        Hold blocker = Mutex.LOCK.acquire(s.b, s.name);
        Task<Integer> call = s.call(() -> recording(s.a, new ArrayList<>()).call(s.name, 1, LONGEST_WAIT))
                .blocked();

        call.interrupt();

        assertThat(failureOf(call)).isInstanceOf(InterruptedException.class);
        s.awaitWaiters(s.name, 0);
        blocker.close();
        s.awaitFree(s.name);
    }

    @Check
    default void aBatchWhoseHoldIsLostFails(Fixture s) {
        Batcher<Integer, Integer> batcher = s.a.batcher((name, hold, items) -> {
            s.awaitHolder(name);
            s.a.inspector().revoke(name);
            return items;
        });

        assertThatThrownBy(() -> batcher.call(s.name, 1, LONGEST_WAIT)).isInstanceOf(LockLostException.class);
    }

    private static Batcher<Integer, Integer> recording(Baton client, List<List<Integer>> batches) {
        return client.batcher((name, hold, items) -> {
            batches.add(items);
            return items;
        });
    }
}
