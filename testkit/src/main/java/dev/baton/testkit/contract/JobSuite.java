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
    default void nodesThatFireLateRunNoTickTwiceAndSkipNone(Fixture s) {
        List<Baton> nodes = List.of(s.a, s.b, s.c);
        List<Integer> runs = new CopyOnWriteArrayList<>();
        Instant first = Instant.now();

        for (int i = 0; i < 4; i++) {
            int tick = i;
            for (int late = 0; late < nodes.size(); late++) {
                boolean ran = nodes.get((tick + late) % nodes.size())
                        .job(s.name)
                        .runOnce(first.plusMillis(tick), () -> runs.add(tick));
                assertThat(ran).isEqualTo(late == 0);
            }
        }

        assertThat(s.d.job(s.name).tryRun(first, hold -> runs.add(0))).isEqualTo(JobResult.ALREADY_RAN);
        assertThat(runs).containsExactly(0, 1, 2, 3);
    }

    @Check
    default void nodesThatFireTogetherRunEachTickOnce(Fixture s) {
        List<Instant> runs = new CopyOnWriteArrayList<>();
        Instant first = Instant.now();
        List<Instant> ticks = List.of(first, first.plusMillis(1), first.plusMillis(2));

        for (Instant tick : ticks) {
            s.onEach(
                    List.of(s.a, s.b, s.c),
                    2,
                    (node, worker) -> node.job(s.name).runOnce(tick, () -> runs.add(tick)));
        }

        assertThat(runs).isEqualTo(ticks);
    }

    @Check
    default void aTickIsSkippedWhileAnEarlierOneRuns(Fixture s) {
        Instant tick = Instant.now().truncatedTo(MILLIS);
        CompletableFuture<Boolean> finish = new CompletableFuture<>();
        Task<Boolean> running = s.call(() -> s.a.job(s.name).runOnce(tick, () -> join(finish)));
        eventually(() -> assertThat(outcome(s)).isEqualTo(List.of(JobRun.Outcome.RUNNING)));

        assertThat(s.b.job(s.name).tryRun(tick.plusMillis(1), hold -> {})).isEqualTo(JobResult.STILL_RUNNING);

        finish.complete(true);
        assertThat(join(running)).isTrue();
        JobRun run = s.b.job(s.name).lastRun().orElseThrow();
        assertThat(run.tick()).isEqualTo(tick);
        assertThat(run.runner().application()).isEqualTo("a");
        assertThat(run.outcome()).isEqualTo(JobRun.Outcome.SUCCEEDED);
        assertThat(s.c.inspector().jobs(s.name))
                .extracting(JobInfo::name, JobInfo::lastRun)
                .containsExactly(tuple(s.name, run));
    }

    @Check
    default void aFailedRunIsRecordedAndNotRepeated(Fixture s) {
        Instant tick = Instant.now();
        Runnable failing = () -> {
            throw new ArithmeticException();
        };

        assertThatThrownBy(() -> s.a.job(s.name).runOnce(tick, failing)).isInstanceOf(ArithmeticException.class);

        assertThat(outcome(s)).containsExactly(JobRun.Outcome.FAILED);
        assertThat(s.b.job(s.name).rerunIfRunnerDies().runOnce(tick, failing)).isFalse();
        s.awaitFree(s.name);
    }

    @Check
    default void aStandbyDoesNotRepeatARunThatSucceeds(Fixture s) throws InterruptedException {
        Instant tick = Instant.now();
        CompletableFuture<Boolean> finish = new CompletableFuture<>();
        s.call(() -> s.a.job(s.name).rerunIfRunnerDies().runOnce(tick, () -> join(finish)));
        eventually(() -> assertThat(outcome(s)).isNotEmpty());
        Task<Boolean> standby = s.call(() -> s.b.job(s.name).rerunIfRunnerDies().runOnce(tick, () -> {}))
                .blocked();

        finish.complete(true);

        assertThat(join(standby)).isFalse();
    }

    @Check
    default void aRunWhoseStartIsRecordedButNotConfirmedStillHappensOnce(Fixture s) {
        LossyStore lossy = new LossyStore(s.store);
        Baton node = s.connect(s.builder().store(lossy));
        Instant tick = Instant.now();
        AtomicInteger runs = new AtomicInteger();

        lossy.loseNextReplyTo("compareAndSet", () -> {});
        assertThat(node.job(s.name).runOnce(tick, () -> runs.incrementAndGet())).isTrue();

        lossy.assertReplyWasLost();
        assertThat(s.b.job(s.name).runOnce(tick, () -> runs.incrementAndGet())).isFalse();
        assertThat(runs).hasValue(1);
    }

    @Check
    default void aPeriodicJobRunsAgainOnlyAfterItsPeriod(Fixture s) {
        Duration period = Duration.ofSeconds(1);
        eventually(
                () -> assertThat(s.a.job(s.name).runOncePer(period, () -> {})).isTrue());
        Instant first = s.a.job(s.name).lastRun().orElseThrow().tick();

        assertThat(s.b.job(s.name).runOncePer(LONGEST_WAIT.multipliedBy(10), () -> {}))
                .isFalse();
        eventually(
                () -> assertThat(s.b.job(s.name).runOncePer(period, () -> {})).isTrue());

        assertThat(s.a.job(s.name).lastRun().orElseThrow().tick()).isAfterOrEqualTo(first.plus(period));
    }

    @Check
    default void aPeriodMustBePositive(Fixture s) {
        for (Duration period : List.of(Duration.ZERO, Duration.ofSeconds(-1))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> s.a.job(s.name).runOncePer(period, () -> {}));
        }
        assertThat(outcome(s)).isEmpty();
    }

    @Check
    default void aTickFarInTheFutureIsRefusedAndSilencesNothing(Fixture s) {
        Instant now = Instant.now();
        Instant millisAsSeconds = Instant.ofEpochSecond(now.toEpochMilli());

        for (Instant tick : List.of(now.plus(Duration.ofDays(365)), millisAsSeconds, Instant.MAX, Instant.MIN)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> s.a.job(s.name).runOnce(tick, () -> {}))
                    .withMessageContaining("the store's clock");
        }

        assertThat(s.b.job(s.name).runOnce(now, () -> {})).isTrue();
    }

    @Check
    default void aDeletedJobLeavesNothingAndCanRunItsTickAgain(Fixture s) {
        Instant tick = Instant.now();
        assertThat(s.a.job(s.name).runOnce(tick, () -> {})).isTrue();

        assertThat(s.b.job(s.name).delete()).isTrue();

        assertThat(s.b.job(s.name).delete()).isFalse();
        assertThat(outcome(s)).isEmpty();
        assertThat(s.a.job(s.name).runOnce(tick, () -> {})).isTrue();
    }

    @Check
    default void anAsynchronousRunKeepsItsLockUntilItsStageEndsEvenIfItIsCancelled(Fixture s) {
        Instant tick = Instant.now();
        CompletableFuture<Hold> started = new CompletableFuture<>();
        CompletableFuture<Void> work = new CompletableFuture<>();
        CompletableFuture<JobResult> call = s.a.job(s.name).tryRunAsync(tick, hold -> {
            started.complete(hold);
            return work;
        });
        Hold hold = join(started);

        call.cancel(false);

        assertThat(join(s.b.job(s.name).tryRunAsync(tick.plusMillis(1), other -> work)))
                .isEqualTo(JobResult.STILL_RUNNING);
        assertThat(hold.isValid()).isTrue();
        work.completeExceptionally(new ArithmeticException());
        s.awaitFree(s.name);
        assertThat(outcome(s)).containsExactly(JobRun.Outcome.FAILED);
    }

    private static List<JobRun.Outcome> outcome(Fixture s) {
        return s.e.job(s.name).lastRun().stream().map(JobRun::outcome).toList();
    }
}
