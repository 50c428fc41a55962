package dev.baton;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Work that several processes are scheduled to do and only one should. Runs never overlap: a tick that comes while an
 * earlier run still holds the lock is skipped.
 *
 * <p>If the body throws, the run is recorded as failed, the caller gets the exception, and the tick is not run again. If
 * the hold is lost while the body runs, the call throws {@link LockLostException} and the run counts as abandoned.
 *
 * <p>If the store has paused its grants after a restart or a failover, a call waits until the pause ends. Of the ticks
 * that wait, only the latest runs. If the store does not answer for a whole lease, the call throws {@link
 * StoreUnavailableException}.
 */
public interface Job {

    /**
     * Runs the body on this thread, unless this tick or a later one has been started anywhere. Ticks are compared to the
     * millisecond. On a store that can lose data, a call that comes before its tick waits for it.
     *
     * @param tick the scheduled instant, which is the same in every process however late its scheduler fires
     * @throws IllegalArgumentException if the tick is more than five minutes ahead of the store's clock
     */
    JobResult tryRun(Instant tick, Consumer<Hold> body);

    /**
     * Runs the body on this thread, unless the last run was due less than {@code period} ago by the store's clock.
     *
     * <p>A scheduler that fires with this same period loses no run. A call that is early by at most a tenth of the period,
     * and at most a minute, waits for the rest. If the period is six or more whole hours, a call may also run up to 90
     * minutes early, because a change to daylight saving time makes one day shorter. The next run is then not due any
     * sooner than a minute before its usual time.
     */
    JobResult tryRunPer(Duration period, Consumer<Hold> body);

    /**
     * Does what {@link #tryRun} does, without blocking. The body is called on one of Baton's threads, and the run lasts
     * until its stage ends. Cancelling the future has no effect once the run has been recorded.
     */
    CompletableFuture<JobResult> tryRunAsync(Instant tick, Function<Hold, ? extends CompletionStage<?>> body);

    /** Does what {@link #tryRunPer} does, in the manner of {@link #tryRunAsync}. */
    CompletableFuture<JobResult> tryRunPerAsync(Duration period, Function<Hold, ? extends CompletionStage<?>> body);

    /** Calls {@link #tryRun}, and returns only whether the body ran here. */
    default boolean runOnce(Instant tick, Consumer<Hold> body) {
        return tryRun(tick, body).ran();
    }

    /** Calls {@link #runOnce(Instant, Consumer)} with a body that does not need its hold. */
    default boolean runOnce(Instant tick, Runnable body) {
        return runOnce(tick, hold -> body.run());
    }

    /** Calls {@link #tryRunPer}, and returns only whether the body ran here. */
    default boolean runOncePer(Duration period, Consumer<Hold> body) {
        return tryRunPer(period, body).ran();
    }

    /** Calls {@link #runOncePer(Duration, Consumer)} with a body that does not need its hold. */
    default boolean runOncePer(Duration period, Runnable body) {
        return runOncePer(period, hold -> body.run());
    }

    /**
     * Returns a view of this job for a body that is safe to repeat. Its calls wait while their tick runs elsewhere, through
     * an outage of any length, and one of them runs the tick again if that runner dies or loses its hold. They also run a
     * tick that the store {@linkplain JobResult#MAY_HAVE_RUN may have forgotten}.
     */
    Job rerunIfRunnerDies();

    /** Returns the latest run in any process, if there has been one. */
    Optional<JobRun> lastRun();

    /**
     * Removes the record of the latest run, so that the job takes no space and any tick may run again. A run in progress
     * keeps its lock and goes on.
     *
     * @return whether there was a record
     */
    boolean delete();
}
