package dev.baton.internal.primitives.job;

import dev.baton.Hold;
import dev.baton.JobResult;
import dev.baton.JobRun.Outcome;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import dev.baton.Owner;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.async.AsyncWait;
import dev.baton.internal.async.Stages;
import dev.baton.internal.codec.JobState;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Moment;
import dev.baton.spi.Cell;
import dev.baton.support.AsyncLogger;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One call of a job. Each attempt reads the latest run, tries the lock, records the new run, and then runs the body. The run
 * is recorded before the body starts, so a crash can lose a run but never repeat it.
 *
 * <p>The steps follow each other, never two at a time, so the fields need no lock.
 */
final class JobCall {
    private static final Logger log = AsyncLogger.of(JobCall.class);

    /** The longest time between two checks of what the holder of the lock is doing. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

    /** After this long, a further pause of the store no longer extends the call. */
    private static final long MAX_PAUSES = TimeUnit.MINUTES.toNanos(10);

    final AsyncWait wait;

    private final DefaultJob job;
    private final Engine engine;
    private final JobRunner runner;
    private final Function<Cell, JobSlot> chooseSlot;
    private final Owner owner;
    private final Moment start;
    private final WaitingTick waitingTick;

    /** The records that this call has sent. If the cell has one of them and the body has not started, nobody has run. */
    private final Set<String> ownRecords = new HashSet<>();

    /** The time since the start by which the current step will have ended. The blocked caller reads it. */
    private volatile long stepDue;

    private @Nullable JobSlot slot;
    private long nanosAllowed;
    private int busyAttempts;
    private boolean standingBy;
    private boolean metPause;
    private boolean bodyStarted;

    JobCall(DefaultJob job, JobRunner runner, Function<Cell, JobSlot> chooseSlot) {
        this.job = job;
        this.engine = job.engine();
        this.runner = runner;
        this.chooseSlot = chooseSlot;
        this.wait = new AsyncWait(engine.scheduler(), engine.lifecycle());
        this.owner = engine.identity().owner(ClientIdentity.nameOf(Thread.currentThread()));
        this.waitingTick = new WaitingTick(engine, job.cells(), job.name());
        this.start = engine.scheduler().now();
        this.nanosAllowed = engine.settings().lease().toNanos();
    }

    CompletableFuture<JobResult> run() {
        return wait.repeat(
                        () -> wait.step(this::read).thenCompose(this::attempt).exceptionallyCompose(this::recover))
                .thenApply(result -> {
                    if (result == JobResult.MAY_HAVE_RUN || result == JobResult.LOCK_BUSY) {
                        log.warn("The {} was skipped because {}", job, result.description());
                    }
                    return result;
                });
    }

    boolean hasBodyStarted() {
        return bodyStarted;
    }

    boolean isStalled() {
        return elapsed() > stepDue;
    }

    /** Notes that a step begins, which takes this long besides its requests. */
    private void beginStep(Duration time) {
        stepDue = elapsed() + time.toNanos() + engine.calls().longestStepNanos();
    }

    /** A store dates a loss of data at the first write after it. A write that cannot succeed fixes that date early. */
    private CompletableFuture<Cell> read() {
        beginStep(POLL_INTERVAL);
        return job.restorer()
                .read(job.key())
                .thenCompose(cell -> cell.remembersSince().isBefore(cell.now())
                        ? CompletableFuture.completedFuture(cell)
                        : engine.calls().send(() -> job.cells().compareAndSet(job.key(), "-", null, null)));
    }

    private CompletableFuture<Optional<JobResult>> attempt(Cell cell) {
        if (slot == null) {
            slot = chooseSlot.apply(cell);
        }
        JobResult skipped = reasonToSkip(cell);
        if (skipped != null) {
            return Stages.done(skipped);
        }
        long early = slot().startAt() - cell.now().toEpochMilli();
        if (early > 0) {
            return waitFor(Duration.ofMillis(early));
        }
        JobState last = JobState.read(cell.value());
        standingBy = slot().repeats(last);
        if (busyAttempts == 0 || standingBy) {
            return tryLockInOrder(cell);
        }
        // A busy lock alone is no reason to skip: its holder may be a late process that will find its tick done.
        return isRunning(last).thenCompose(running -> {
            if (running || isOverdue()) {
                return Stages.done(running ? JobResult.STILL_RUNNING : JobResult.LOCK_BUSY);
            }
            return tryLockInOrder(cell);
        });
    }

    private @Nullable JobResult reasonToSkip(Cell cell) {
        return ownRecords.contains(cell.value()) ? null : slot().reasonToSkip(cell);
    }

    private CompletableFuture<Boolean> isRunning(@Nullable JobState last) {
        if (last == null || !last.isUnfinished()) {
            return CompletableFuture.completedFuture(false);
        }
        return wait.step(() -> engine.calls().send(() -> engine.store().inspect(job.name())))
                .thenApply(last::isHeldIn);
    }

    private CompletableFuture<Optional<JobResult>> tryLockInOrder(Cell cell) {
        if (!metPause || slot().isPeriodic()) {
            return tryLock(cell);
        }
        return wait.step(() -> waitingTick.isLaterThan(slot().tick()))
                .thenCompose(later -> later ? waitFor(POLL_INTERVAL) : tryLock(cell));
    }

    /** The first attempt does not queue, so that the processes that lose a tick return at once. */
    private CompletableFuture<Optional<JobResult>> tryLock(Cell cell) {
        Moment read = engine.scheduler().now();
        Duration limit = Duration.ofMillis(Math.min(10L * busyAttempts * busyAttempts, POLL_INTERVAL.toMillis()));
        return runner.acquire(wait, limit).thenCompose(hold -> {
            Instant now = cell.now().plusNanos(engine.scheduler().now().since(read));
            return Stages.andFinally(Futures.start(() -> recordAndRun(hold, cell, now)), () -> release(hold));
        });
    }

    /** {@link #runBody} reports a hold that was lost while the body ran. A loss after the body has done no harm. */
    private CompletableFuture<Void> release(Hold hold) {
        return runner.release(hold)
                .exceptionallyCompose(error -> bodyStarted && Futures.unwrap(error) instanceof LockLostException
                        ? CompletableFuture.completedFuture(null)
                        : CompletableFuture.failedFuture(error));
    }

    /** The cell may have changed since it was read, and then the write fails and returns the current value. */
    private CompletableFuture<Optional<JobResult>> recordAndRun(Hold hold, Cell cell, Instant now) {
        wait.throwIfAborted();
        JobState last = JobState.read(cell.value());
        boolean calledFromOwnBody = last != null && last.isUnfinished() && last.token() == hold.token();
        JobResult skipped = calledFromOwnBody ? JobResult.STILL_RUNNING : reasonToSkip(cell);
        if (skipped != null || !hold.isValid()) {
            return CompletableFuture.completedFuture(Optional.ofNullable(skipped));
        }
        long started = now.toEpochMilli();
        JobState running =
                new JobState(slot().tickToRecord(last, started), started, owner, hold.token(), Outcome.RUNNING);
        String value = running.write();
        ownRecords.add(value);
        return write(cell.value(), value)
                .thenComposeAsync(
                        written -> {
                            if (!value.equals(written.value())) {
                                return recordAndRun(hold, written, written.now());
                            }
                            if (slot().mayBeForgotten(written)) {
                                return Stages.done(JobResult.MAY_HAVE_RUN);
                            }
                            remember(written, running);
                            return hold.isValid() ? runBody(hold, running) : Stages.againAfter(Futures.DONE);
                        },
                        runner.executor());
    }

    private CompletableFuture<Optional<JobResult>> runBody(Hold hold, JobState running) {
        bodyStarted = true;
        CompletableFuture<Optional<JobResult>> body = startBody(hold).thenApply(ignored -> Optional.of(JobResult.RAN));
        return Stages.andFinally(body, () -> {
            // Releasing a lost hold fails. Its body may have stopped halfway, so that run stays unfinished.
            CompletableFuture<?> notLost = hold.isValid() ? Futures.DONE : runner.release(hold);
            Outcome outcome = body.isCompletedExceptionally() ? Outcome.FAILED : Outcome.SUCCEEDED;
            return notLost.thenCompose(ignored -> recordOutcome(running, running.with(outcome)));
        });
    }

    private CompletableFuture<?> startBody(Hold hold) {
        try {
            return runner.runBody(hold);
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(new CompletionException(failure));
        }
    }

    private CompletableFuture<Void> recordOutcome(JobState running, JobState finished) {
        return write(running.write(), finished.write())
                .thenAccept(written -> {
                    if (finished.write().equals(written.value())) {
                        remember(written, finished);
                    }
                })
                .exceptionally(error -> {
                    String cause = Futures.unwrap(error).getMessage();
                    log.warn("The {} has run, but its outcome could not be recorded: {}", job, cause);
                    return null;
                });
    }

    private void remember(Cell written, JobState run) {
        job.restorer()
                .remember(
                        written,
                        slot().protectedUntil(run.tick()),
                        false,
                        other -> JobState.parse(other).token() <= run.token());
    }

    private CompletableFuture<Cell> write(@Nullable String expected, String value) {
        beginStep(engine.settings().lease());
        return engine.calls()
                .sendFor(engine.settings().lease(), () -> job.cells().compareAndSet(job.key(), expected, value, null));
    }

    /** Decides whether a failed attempt is followed by another. */
    private CompletableFuture<Optional<JobResult>> recover(Throwable error) {
        beginStep(POLL_INTERVAL);
        Throwable cause = Futures.unwrap(error);
        if (!bodyStarted && cause instanceof LockTimeoutException) {
            busyAttempts++;
            return Stages.againAfter(Futures.DONE);
        }
        if (bodyStarted || !(cause instanceof StoreUnavailableException || cause instanceof LockLostException)) {
            return CompletableFuture.failedFuture(error);
        }
        return pausedFor(cause).thenCompose(pause -> {
            if (!pause.isZero() && elapsed() < MAX_PAUSES) {
                return waitOutPause(pause);
            }
            // Runners lose their holds in outages, so a call that stands by for a rerun must outlast them.
            return standingBy || !isOverdue()
                    ? Stages.againAfter(wait.sleep(POLL_INTERVAL.toNanos() / 2))
                    : CompletableFuture.failedFuture(error);
        });
    }

    private CompletableFuture<Duration> pausedFor(Throwable failure) {
        Optional<Duration> told = failure instanceof StoreUnavailableException e ? e.retryAfter() : Optional.empty();
        return told.map(CompletableFuture::completedFuture)
                .orElseGet(() -> wait.step(() -> engine.calls()
                        .send(engine.store()::status)
                        .handle((status, error) -> error == null ? status.pausedFor() : Duration.ZERO)));
    }

    private CompletableFuture<Optional<JobResult>> waitOutPause(Duration pause) {
        metPause = true;
        Moment told = engine.scheduler().now();
        CompletableFuture<?> announced = slot == null || slot.isPeriodic()
                ? Futures.DONE
                : waitingTick.announce(slot.tick(), pause.plus(engine.settings().lease()));
        // If the announcement fails, an earlier tick may run as well. That is no reason to fail this one.
        return announced
                .handle((ignored, error) ->
                        pause.minusNanos(engine.scheduler().now().since(told)))
                .thenCompose(this::waitFor);
    }

    /** Sleeps, and then leaves a whole lease for the following attempts. */
    private CompletableFuture<Optional<JobResult>> waitFor(Duration time) {
        beginStep(time);
        nanosAllowed = elapsed() + time.plus(engine.settings().lease()).toNanos();
        return Stages.againAfter(wait.sleep(time.toNanos()));
    }

    private boolean isOverdue() {
        return elapsed() >= nanosAllowed;
    }

    private long elapsed() {
        return engine.scheduler().now().since(start);
    }

    private JobSlot slot() {
        return Objects.requireNonNull(slot);
    }
}
