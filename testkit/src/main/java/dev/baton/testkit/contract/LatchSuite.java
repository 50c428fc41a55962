package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.SHORT_WAIT;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.failureOf;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.baton.Baton;
import dev.baton.CapacityMismatchException;
import dev.baton.DistributedLatch;
import dev.baton.LatchLostException;
import dev.baton.inspect.LatchInfo;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A latch counts each count-down once, and opens for everybody. */
interface LatchSuite {

    @Check
    default void theLastCountDownWakesEveryWaiter(Fixture test) throws InterruptedException {
        List<Task<Boolean>> waiters = Stream.of(test.a, test.b, test.c, test.d, test.e)
                .map(client -> test.call(() -> client.latch(test.name, 2).await(LONGEST_WAIT.multipliedBy(2))))
                .toList();
        test.a.latch(test.name, 2).countDown();
        assertThat(test.b.latch(test.name, 2).await(SHORT_WAIT)).isFalse();
        assertThat(waiters).noneMatch(Task::isDone);

        test.b.latch(test.name, 2).countDown();

        assertThat(waiters).allMatch(Await::join);
    }

    @Check
    default void racingCountDownsAllCount(Fixture test) {
        test.runOnEach(
                List.of(test.a, test.b, test.c),
                4,
                (client, worker) -> client.latch(test.name, 20).countDown());

        assertThat(test.d.latch(test.name, 20).count()).isEqualTo(8);
        assertThat(test.d.inspector().latches(test.name))
                .extracting(LatchInfo::name, LatchInfo::count, LatchInfo::remaining)
                .containsExactly(tuple(test.name, 20, 8));
    }

    @Check
    default void manyAsynchronousCountDownsOpenTheLatchForManyAsynchronousWaiters(Fixture test) {
        List<CompletableFuture<Boolean>> waiters = Stream.generate(
                        () -> test.a.latch(test.name, 500).awaitAsync(LONGEST_WAIT))
                .limit(20)
                .toList();
        Stream.generate(() -> test.b.latch(test.name, 500).countDownAsync())
                .limit(499)
                .toList()
                .forEach(Await::join);
        assertThat(test.c.latch(test.name, 500).count()).isOne();
        assertThat(waiters).noneMatch(CompletableFuture::isDone);

        test.c.latch(test.name, 500).countDown(LONGEST_WAIT);

        assertThat(waiters).allMatch(Await::join);
    }

    @Check
    default void aCountDownWhoseReplyIsLostCountsOnce(Fixture test) {
        LossyStore lossy = new LossyStore(test.store);
        DistributedLatch latch = test.connect(test.builder().store(lossy)).latch(test.name, 5);
        latch.countDown();

        lossy.loseNextReplyTo("compareAndSet", () -> test.b.latch(test.name, 5).countDown());
        latch.countDown();

        lossy.assertReplyWasLost();
        assertThat(latch.count()).isEqualTo(2);
    }

    @Check
    default void aLatchStaysOpenUntilItIsDeleted(Fixture test) throws InterruptedException {
        test.a.latch(test.name, 1).countDown();
        test.a.latch(test.name, 1).countDown();
        assertThat(test.b.latch(test.name, 1).count()).isZero();
        assertThat(test.b.latch(test.name, 1).await(ZERO)).isTrue();

        test.b.latch(test.name, 1).delete();

        assertThat(test.c.inspector().show(test.name).latch()).isEmpty();
        assertThat(test.c.latch(test.name, 4).count()).isEqualTo(4);
    }

    @Check
    default void anOpenLatchIsDroppedAfterItsRetentionTime(Fixture test) {
        Baton shortRetention = test.connect(test.builder().latchRetention(Duration.ofSeconds(1)));
        shortRetention.latch(test.name("closed"), 2).countDown();
        shortRetention.latch(test.name("open"), 1).countDown();

        eventually(() ->
                assertThat(test.a.inspector().show(test.name("open")).latch()).isEmpty());

        assertThat(test.a.inspector().show(test.name("closed")).latch()).isPresent();
    }

    @Check
    default void deletingALatchFailsItsWaiters(Fixture test) throws InterruptedException {
        Task<Boolean> waiter = test.call(() -> test.b.latch(test.name, 1).await(LONGEST_WAIT));
        eventually(() -> assertThat(test.a.inspector().show(test.name).latch()).isPresent());
        waiter.awaitBlocked();

        test.a.latch(test.name, 1).delete();

        assertThat(failureOf(waiter)).isInstanceOf(LatchLostException.class);
    }

    @Check
    default void aWrongCountIsRefusedAndChangesNothing(Fixture test) {
        test.a.latch(test.name, 3).countDown();

        assertThatIllegalArgumentException().isThrownBy(() -> test.b.latch(test.name, 0));
        assertThatIllegalArgumentException().isThrownBy(() -> test.b.latch(test.name, -1));
        assertThatThrownBy(() -> test.b.latch(test.name, 4).countDown()).isInstanceOf(CapacityMismatchException.class);

        assertThat(test.a.latch(test.name, 3).count()).isEqualTo(2);
    }
}
