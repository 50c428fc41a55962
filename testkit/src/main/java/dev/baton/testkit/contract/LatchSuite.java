package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.MOMENT;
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
    default void theLastCountDownWakesEveryWaiter(Fixture s) throws InterruptedException {
        List<Task<Boolean>> waiters = Stream.of(s.a, s.b, s.c, s.d, s.e)
                .map(client -> s.call(() -> client.latch(s.name, 2).await(LONGEST_WAIT.multipliedBy(2))))
                .toList();
        s.a.latch(s.name, 2).countDown();
        assertThat(s.b.latch(s.name, 2).await(MOMENT)).isFalse();
        assertThat(waiters).noneMatch(Task::isDone);

        s.b.latch(s.name, 2).countDown();

        assertThat(waiters).allMatch(Await::join);
    }

    @Check
    default void racingCountDownsAllCount(Fixture s) {
        s.onEach(
                List.of(s.a, s.b, s.c),
                4,
                (client, worker) -> client.latch(s.name, 20).countDown());

        assertThat(s.d.latch(s.name, 20).count()).isEqualTo(8);
        assertThat(s.d.inspector().latches(s.name))
                .extracting(LatchInfo::name, LatchInfo::count, LatchInfo::remaining)
                .containsExactly(tuple(s.name, 20, 8));
    }

    @Check
    default void manyAsynchronousCountDownsOpenTheLatchForManyAsynchronousWaiters(Fixture s) {
        List<CompletableFuture<Boolean>> waiters = Stream.generate(
                        () -> s.a.latch(s.name, 500).awaitAsync(LONGEST_WAIT))
                .limit(20)
                .toList();
        Stream.generate(() -> s.b.latch(s.name, 500).countDownAsync())
                .limit(499)
                .toList()
                .forEach(Await::join);
        assertThat(s.c.latch(s.name, 500).count()).isOne();
        assertThat(waiters).noneMatch(CompletableFuture::isDone);

        s.c.latch(s.name, 500).countDown(LONGEST_WAIT);

        assertThat(waiters).allMatch(Await::join);
    }

    @Check
    default void aCountDownWhoseReplyIsLostCountsOnce(Fixture s) {
        LossyStore lossy = new LossyStore(s.store);
        DistributedLatch latch = s.connect(s.builder().store(lossy)).latch(s.name, 5);
        latch.countDown();

        lossy.loseNextReplyTo("compareAndSet", () -> s.b.latch(s.name, 5).countDown());
        latch.countDown();

        lossy.assertReplyWasLost();
        assertThat(latch.count()).isEqualTo(2);
    }

    @Check
    default void anOpenLatchLetsLatecomersPassUntilItIsDeleted(Fixture s) throws InterruptedException {
        s.a.latch(s.name, 1).countDown();
        s.a.latch(s.name, 1).countDown();
        assertThat(s.b.latch(s.name, 1).count()).isZero();
        assertThat(s.b.latch(s.name, 1).await(ZERO)).isTrue();

        s.b.latch(s.name, 1).delete();

        assertThat(s.c.inspector().show(s.name).latch()).isEmpty();
        assertThat(s.c.latch(s.name, 4).count()).isEqualTo(4);
    }

    @Check
    default void anOpenLatchIsDroppedAfterItsRetentionTime(Fixture s) {
        Baton forgetful = s.connect(s.builder().latchRetention(Duration.ofSeconds(1)));
        forgetful.latch(s.name("closed"), 2).countDown();
        forgetful.latch(s.name("open"), 1).countDown();

        eventually(
                () -> assertThat(s.a.inspector().show(s.name("open")).latch()).isEmpty());

        assertThat(s.a.inspector().show(s.name("closed")).latch()).isPresent();
    }

    @Check
    default void deletingALatchFailsItsWaiters(Fixture s) throws InterruptedException {
        Task<Boolean> waiter = s.call(() -> s.b.latch(s.name, 1).await(LONGEST_WAIT));
        eventually(() -> assertThat(s.a.inspector().show(s.name).latch()).isPresent());
        waiter.blocked();

        s.a.latch(s.name, 1).delete();

        assertThat(failureOf(waiter)).isInstanceOf(LatchLostException.class);
    }

    @Check
    default void aWrongCountIsRefusedAndChangesNothing(Fixture s) {
        s.a.latch(s.name, 3).countDown();

        assertThatIllegalArgumentException().isThrownBy(() -> s.b.latch(s.name, 0));
        assertThatIllegalArgumentException().isThrownBy(() -> s.b.latch(s.name, -1));
        assertThatThrownBy(() -> s.b.latch(s.name, 4).countDown()).isInstanceOf(CapacityMismatchException.class);

        assertThat(s.a.latch(s.name, 3).count()).isEqualTo(2);
    }
}
