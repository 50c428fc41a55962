package dev.baton.internal.primitives;

import dev.baton.Hold;
import dev.baton.Job;
import dev.baton.JobRun;
import dev.baton.JobRun.Outcome;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.codec.JobState;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.inspect.StoreInspector;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Deadline;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.support.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job is a lock, which keeps runs apart, and a cell with the latest tick, which keeps them from repeating. The tick is
 * recorded before the body starts, so a crash can lose a run but never double it.
 */
public record DefaultJob(Engine engine, Cells cells, LockSpec spec, boolean rerun) implements Job {
    private static final Logger log = LoggerFactory.getLogger(DefaultJob.class);

    /** How long to wait for the lock before looking again at what its holder is doing. */
    private static final Duration GLANCE = Duration.ofMillis(250);

    @Override
    public boolean runOnce(Instant tick, Consumer<Hold> body) {
        try {
            Deadline deadline = deadline();
            return run(JobSlot.at(tick, rerun), read(deadline), deadline, body);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    public boolean runOncePer(Duration period, Consumer<Hold> body) {
        long millis = Durations.cap(period).toMillis();
        if (millis < 1) {
            throw new IllegalArgumentException("The period must be at least 1ms, but is " + Durations.format(period));
        }
        try {
            Cell cell = read(deadline());
            JobSlot slot = JobSlot.next(cell, millis, rerun);
            try (WakeSignal alarm = new WakeSignal(engine)) {
                alarm.sleep(
                        TimeUnit.MILLISECONDS.toNanos(slot.tick() - cell.now().toEpochMilli()));
            }
            return run(slot, cell, deadline(), body);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean run(JobSlot slot, Cell first, Deadline deadline, Consumer<Hold> body) throws InterruptedException {
        Cell cell = first;
        while (slot.isOpen(cell)) {
            // An outage is just when a runner loses its hold, so a stand-by must outlast it.
            boolean standingBy = slot.repeats(JobState.read(cell.value()));
            Deadline forStore = standingBy ? engine.deadline(Durations.FOREVER, true) : deadline();
            JobState started = null;
            Hold hold = glance(forStore);
            try (hold) {
                if (hold != null) {
                    started = recordStart(hold, slot);
                    if (started != null) {
                        runBody(hold, started, body);
                    }
                    return started != null;
                }
            } catch (StoreException | LockLostException e) {
                if (!standingBy || started != null || e instanceof StoreSetupException) {
                    throw e;
                }
            }
            // A busy lock alone is no reason to skip: its holder may be a late node that only came to look.
            cell = read(forStore);
            JobState last = JobState.read(cell.value());
            boolean earlierRunLasts = last != null && last.isUnfinished();
            if (!slot.repeats(last)
                    && (earlierRunLasts || deadline.waitLeft(engine.scheduler().now()) <= 0)) {
                break;
            }
        }
        return false;
    }

    /** Returns null if the lock is busy. */
    private @Nullable Hold glance(Deadline deadline) throws InterruptedException {
        while (true) {
            try {
                return engine.lock(List.of(spec)).acquire(GLANCE);
            } catch (LockTimeoutException busy) {
                return null;
            } catch (StoreException e) {
                if (e instanceof StoreSetupException
                        || deadline.waitLeft(engine.scheduler().now()) <= 0) {
                    throw e;
                }
            }
        }
    }

    /** Returns null if the body must not run. Even under the lock a write can lose, to an earlier runner's late one. */
    private @Nullable JobState recordStart(Hold hold, JobSlot slot) throws InterruptedException {
        Cell cell = read(deadline());
        JobState last = JobState.read(cell.value());
        boolean calledFromOwnBody = last != null && last.isUnfinished() && last.token() == hold.token();
        while (!calledFromOwnBody && slot.isOpen(cell) && hold.isValid()) {
            JobState running = new JobState(
                    slot.tickToRecord(cell),
                    cell.now().toEpochMilli(),
                    engine.identity().owner(ClientIdentity.nameOf(Thread.currentThread())),
                    hold.token(),
                    Outcome.RUNNING);
            cell = write(cell.value(), running.write());
            if (running.write().equals(cell.value())) {
                return hold.isValid() ? running : null;
            }
        }
        return null;
    }

    private void runBody(Hold hold, JobState running, Consumer<Hold> body) {
        Outcome outcome = Outcome.FAILED;
        try {
            body.accept(hold);
            outcome = Outcome.SUCCEEDED;
        } finally {
            // A body that was told of the loss may have stopped halfway, so its run stays unfinished.
            if (hold.isValid()) {
                recordOutcome(running.write(), running.with(outcome));
            }
        }
    }

    private void recordOutcome(String running, JobState finished) {
        try {
            write(running, finished.write());
        } catch (StoreException | IllegalStateException e) {
            log.warn("The job of the {} has run, but its outcome could not be recorded: {}", spec, e.getMessage());
        }
    }

    @Override
    public Job rerunIfRunnerDies() {
        return new DefaultJob(engine, cells, spec, true);
    }

    @Override
    public Optional<JobRun> lastRun() {
        return new StoreInspector(engine).lastRun(cells, spec.name());
    }

    private Deadline deadline() {
        return engine.deadline(engine.settings().lease(), true);
    }

    private Cell read(Deadline deadline) throws InterruptedException {
        return engine.calls().retry(deadline, () -> cells.read(key()));
    }

    private Cell write(@Nullable String expected, String value) {
        return engine.calls()
                .uninterruptibly(engine.settings().lease(), () -> cells.compareAndSet(key(), expected, value, null));
    }

    private String key() {
        return JobState.KEY_PREFIX + spec.name();
    }
}
