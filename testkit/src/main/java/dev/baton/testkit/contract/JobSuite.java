package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static java.time.temporal.ChronoUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.JobResult;
import dev.baton.JobRun;
import dev.baton.inspect.JobInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A job runs once for each tick, on whichever node comes first. */
interface JobSuite {

    @Check
    default void eachTickRunsExactlyOnceWhenSomeNodesAreLate(Fixture test) {
        List<Baton> nodes = List.of(test.a, test.b, test.c);
        List<Integer> runs = new CopyOnWriteArrayList<>();
        Instant first = Instant.now();

        for (int i = 0; i < 4; i++) {
            int tick = i;
            for (int late = 0; late < nodes.size(); late++) {
                boolean ran = nodes.get((tick + late) % nodes.size())
                        .job(test.name)
                        .runOnce(first.plusMillis(tick), () -> runs.add(tick));
                assertThat(ran).isEqualTo(late == 0);
            }
        }

        assertThat(test.d.job(test.name).tryRun(first, hold -> runs.add(0))).isEqualTo(JobResult.ALREADY_RAN);
        assertThat(runs).containsExactly(0, 1, 2, 3);
    }

    @Check
    default void eachTickRunsExactlyOnceWhenNodesCallAtTheSameTime(Fixture test) {
        List<Instant> runs = new CopyOnWriteArrayList<>();
        Instant first = Instant.now();
        List<Instant> ticks = List.of(first, first.plusMillis(1), first.plusMillis(2));

        for (Instant tick : ticks) {
            test.runOnEach(
                    List.of(test.a, test.b, test.c),
                    2,
                    (node, worker) -> node.job(test.name).runOnce(tick, () -> runs.add(tick)));
        }

        assertThat(runs).isEqualTo(ticks);
    }

    @Check
    default void aTickIsSkippedWhileAnEarlierOneRuns(Fixture test) {
        Instant tick = Instant.now().truncatedTo(MILLIS);
        CompletableFuture<Boolean> finish = new CompletableFuture<>();
        Task<Boolean> running = test.call(() -> test.a.job(test.name).runOnce(tick, () -> join(finish)));
        eventually(() -> assertThat(outcome(test)).isEqualTo(List.of(JobRun.Outcome.RUNNING)));

        assertThat(test.b.job(test.name).tryRun(tick.plusMillis(1), hold -> {})).isEqualTo(JobResult.STILL_RUNNING);

        finish.complete(true);
        assertThat(join(running)).isTrue();
        JobRun run = test.b.job(test.name).lastRun().orElseThrow();
        assertThat(run.tick()).isEqualTo(tick);
        assertThat(run.runner().application()).isEqualTo("a");
        assertThat(run.outcome()).isEqualTo(JobRun.Outcome.SUCCEEDED);
        assertThat(test.c.inspector().jobs(test.name))
                .extracting(JobInfo::name, JobInfo::lastRun)
                .containsExactly(tuple(test.name, run));
    }

    @Check
    default void aFailedRunIsRecordedAndNotRepeated(Fixture test) {
        Instant tick = Instant.now();
        Runnable failing = () -> {
            throw new ArithmeticException();
        };

        assertThatThrownBy(() -> test.a.job(test.name).runOnce(tick, failing)).isInstanceOf(ArithmeticException.class);

        assertThat(outcome(test)).containsExactly(JobRun.Outcome.FAILED);
        assertThat(test.b.job(test.name).rerunIfRunnerDies().runOnce(tick, failing))
                .isFalse();
        test.awaitFree(test.name);
    }

    @Check
    default void aStandbyDoesNotRepeatARunThatSucceeds(Fixture test) throws InterruptedException {
        Instant tick = Instant.now();
        CompletableFuture<Boolean> finish = new CompletableFuture<>();
        test.call(() -> test.a.job(test.name).rerunIfRunnerDies().runOnce(tick, () -> join(finish)));
        eventually(() -> assertThat(outcome(test)).isNotEmpty());
        Task<Boolean> standby = test.call(
                        () -> test.b.job(test.name).rerunIfRunnerDies().runOnce(tick, () -> {}))
                .awaitBlocked();

        finish.complete(true);

        assertThat(join(standby)).isFalse();
    }

    @Check
    default void aRunWhoseStartIsRecordedButNotConfirmedStillHappensOnce(Fixture test) {
        LossyStore lossy = new LossyStore(test.store);
        Baton node = test.connect(test.builder().store(lossy));
        Instant tick = Instant.now();
        AtomicInteger runs = new AtomicInteger();

        lossy.loseNextReplyTo("compareAndSet", () -> {});
        assertThat(node.job(test.name).runOnce(tick, () -> runs.incrementAndGet()))
                .isTrue();

        lossy.assertReplyWasLost();
        assertThat(test.b.job(test.name).runOnce(tick, () -> runs.incrementAndGet()))
                .isFalse();
        assertThat(runs).hasValue(1);
    }

    @Check
    default void aPeriodicJobRunsAgainOnlyAfterItsPeriod(Fixture test) {
        Duration period = Duration.ofSeconds(1);
        eventually(() ->
                assertThat(test.a.job(test.name).runOncePer(period, () -> {})).isTrue());
        Instant first = test.a.job(test.name).lastRun().orElseThrow().tick();

        assertThat(test.b.job(test.name).runOncePer(LONGEST_WAIT.multipliedBy(10), () -> {}))
                .isFalse();
        eventually(() ->
                assertThat(test.b.job(test.name).runOncePer(period, () -> {})).isTrue());

        assertThat(test.a.job(test.name).lastRun().orElseThrow().tick()).isAfterOrEqualTo(first.plus(period));
    }

    @Check
    default void aPeriodMustBePositive(Fixture test) {
        for (Duration period : List.of(Duration.ZERO, Duration.ofSeconds(-1))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> test.a.job(test.name).runOncePer(period, () -> {}));
        }
        assertThat(outcome(test)).isEmpty();
    }

    @Check
    default void aTickFarInTheFutureIsRefusedAndLaterTicksStillRun(Fixture test) {
        Instant now = Instant.now();
        Instant millisAsSeconds = Instant.ofEpochSecond(now.toEpochMilli());

        for (Instant tick : List.of(now.plus(Duration.ofDays(365)), millisAsSeconds, Instant.MAX, Instant.MIN)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> test.a.job(test.name).runOnce(tick, () -> {}))
                    .withMessageContaining("the store's clock");
        }

        assertThat(test.b.job(test.name).runOnce(now, () -> {})).isTrue();
    }

    @Check
    default void aDeletedJobLeavesNothingAndCanRunItsTickAgain(Fixture test) {
        Instant tick = Instant.now();
        assertThat(test.a.job(test.name).runOnce(tick, () -> {})).isTrue();

        assertThat(test.b.job(test.name).delete()).isTrue();

        assertThat(test.b.job(test.name).delete()).isFalse();
        assertThat(outcome(test)).isEmpty();
        assertThat(test.a.job(test.name).runOnce(tick, () -> {})).isTrue();
    }

    @Check
    default void anAsynchronousRunKeepsItsLockUntilItsStageEndsEvenIfItIsCancelled(Fixture test) {
        Instant tick = Instant.now();
        CompletableFuture<Hold> started = new CompletableFuture<>();
        CompletableFuture<Void> work = new CompletableFuture<>();
        CompletableFuture<JobResult> call = test.a.job(test.name).tryRunAsync(tick, hold -> {
            started.complete(hold);
            return work;
        });
        Hold hold = join(started);

        call.cancel(false);

        assertThat(join(test.b.job(test.name).tryRunAsync(tick.plusMillis(1), other -> work)))
                .isEqualTo(JobResult.STILL_RUNNING);
        assertThat(hold.isValid()).isTrue();
        work.completeExceptionally(new ArithmeticException());
        test.awaitFree(test.name);
        assertThat(outcome(test)).containsExactly(JobRun.Outcome.FAILED);
    }

    private static List<JobRun.Outcome> outcome(Fixture test) {
        return test.e.job(test.name).lastRun().stream().map(JobRun::outcome).toList();
    }
}
