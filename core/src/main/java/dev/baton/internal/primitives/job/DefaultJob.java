package dev.baton.internal.primitives.job;

import dev.baton.Hold;
import dev.baton.Job;
import dev.baton.JobResult;
import dev.baton.JobRun;
import dev.baton.LockKind;
import dev.baton.internal.async.Stages;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.codec.JobState;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.inspect.StoreInspector;
import dev.baton.internal.primitives.CellDeletion;
import dev.baton.internal.primitives.CellRestorer;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/** A job is a lock, which keeps runs apart, and a cell with the latest run, which keeps a tick from running twice. */
public record DefaultJob(Engine engine, Cells cells, CellRestorer restorer, String name, boolean rerun) implements Job {

    public DefaultJob {
        Names.check(name);
    }

    @Override
    public JobResult tryRun(Instant tick, Consumer<Hold> body) {
        return runHere(slotAt(tick), body);
    }

    @Override
    public JobResult tryRunPer(Duration period, Consumer<Hold> body) {
        return runHere(slotPer(period), body);
    }

    @Override
    public CompletableFuture<JobResult> tryRunAsync(Instant tick, Function<Hold, ? extends CompletionStage<?>> body) {
        return runAsync(slotAt(tick), body);
    }

    @Override
    public CompletableFuture<JobResult> tryRunPerAsync(
            Duration period, Function<Hold, ? extends CompletionStage<?>> body) {
        return runAsync(slotPer(period), body);
    }

    private Function<Cell, JobSlot> slotAt(Instant tick) {
        Objects.requireNonNull(tick, "tick");
        return cell -> JobSlot.at(tick, cell, engine.scheduler().now().wallMillis(), rerun);
    }

    private Function<Cell, JobSlot> slotPer(Duration period) {
        long millis = Durations.cap(period).toMillis();
        if (millis < 1) {
            throw new IllegalArgumentException("The period must be at least 1ms, but is " + Durations.format(period));
        }
        return cell -> JobSlot.next(cell, millis, rerun);
    }

    private JobResult runHere(Function<Cell, JobSlot> slot, Consumer<Hold> body) {
        Objects.requireNonNull(body, "body");
        JobRunner.Blocking runner = new JobRunner.Blocking(engine.lock(List.of(spec())), body);
        JobCall call = new JobCall(this, runner, slot);
        try (runner) {
            CompletableFuture<JobResult> result = call.run();
            if (!runner.executor().runUntilDone(result, call::isStalled, call.wait::cancel)) {
                call.wait.cancel();
                throw StoreCalls.stalled();
            }
            return Stages.join(result);
        } catch (CancellationException e) {
            if (call.hasBodyStarted()) {
                throw e;
            }
            return JobResult.INTERRUPTED;
        }
    }

    private CompletableFuture<JobResult> runAsync(
            Function<Cell, JobSlot> slot, Function<Hold, ? extends CompletionStage<?>> body) {
        Objects.requireNonNull(body, "body");
        return Futures.start(() -> {
            engine.settings().hook().beforeAcquireAsync(name);
            String threadName = ClientIdentity.nameOf(Thread.currentThread());
            JobCall call = new JobCall(this, new JobRunner.Async(engine, spec(), threadName, body), slot);
            return Stages.forCaller(engine.scheduler(), call.run(), call.wait::cancel);
        });
    }

    @Override
    public Job rerunIfRunnerDies() {
        return new DefaultJob(engine, cells, restorer, name, true);
    }

    @Override
    public Optional<JobRun> lastRun() {
        return new StoreInspector(engine).lastRun(engine.calls().once(() -> cells.read(key())));
    }

    @Override
    public boolean delete() {
        restorer.forget(key());
        return CellDeletion.delete(
                engine.calls(), cells, key(), value -> JobState.parse(value).token());
    }

    String key() {
        return JobState.KEY_PREFIX + name;
    }

    private LockSpec spec() {
        return LockSpec.lock(name, LockKind.JOB);
    }

    @Override
    public String toString() {
        return "job " + Names.quote(name);
    }
}
