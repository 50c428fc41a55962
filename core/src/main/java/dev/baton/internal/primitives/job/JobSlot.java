package dev.baton.internal.primitives.job;

import dev.baton.JobResult;
import dev.baton.internal.codec.JobState;
import dev.baton.spi.Cell;
import dev.baton.support.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The run that one call of a job wants to make, and the rules for whether it may. All times are milliseconds by the store's
 * clock.
 *
 * @param startAt when the run may start
 * @param period how long after the last tick this one must be, or 0 for a tick that the caller has named
 * @param rerun whether the body is safe to repeat
 */
record JobSlot(long tick, long startAt, long period, boolean rerun) {
    private static final Duration MAX_AHEAD = Duration.ofMinutes(5);
    private static final long MAX_SKEW = 1_000;
    private static final long START_DELAY = 200;
    private static final long MAX_JITTER = 60_000;
    private static final long HOUR = TimeUnit.HOURS.toMillis(1);

    /** The hour that a change to daylight saving time takes away, and some room for an earlier run that was late. */
    private static final long CLOCK_CHANGE = TimeUnit.MINUTES.toMillis(90);

    /** Returns the slot of a scheduled instant. */
    static JobSlot at(Instant tick, Cell cell, long localNow, boolean rerun) {
        if (tick.isBefore(Instant.EPOCH) || tick.isAfter(cell.now().plus(MAX_AHEAD))) {
            throw new IllegalArgumentException("The tick " + tick + " cannot be right, because the store's clock says "
                    + cell.now().truncatedTo(ChronoUnit.SECONDS) + ". A tick must be after 1970, and at most "
                    + Durations.format(MAX_AHEAD) + " ahead. Check its unit, its time zone and this machine's clock");
        }
        long millis = tick.toEpochMilli();
        long now = cell.now().toEpochMilli();
        if (cell.remembersSince().equals(Instant.EPOCH)) {
            return new JobSlot(millis, now, 0, rerun);
        }
        // A machine whose clock is fast would wait at every tick and miss the next ones, so it goes by its own clock.
        long skew = localNow - now;
        return new JobSlot(millis, earliestStart(millis) - (skew > MAX_SKEW ? skew : 0), 0, rerun);
    }

    /**
     * Returns the time before which nobody runs this tick on a store that can forget. A loss of data that was noted by then
     * cannot hide a run. A scheduler's tick, which is a whole second, gets a short delay. Otherwise a punctual call that is the
     * first to notice an earlier loss could not tell that the loss came before the tick.
     */
    private static long earliestStart(long tick) {
        return tick % 1000 == 0 ? tick + START_DELAY : tick;
    }

    /** Returns the slot that is due now or very soon. If there is none, only a rerun can use the result. */
    static JobSlot next(Cell cell, long period, boolean rerun) {
        JobState last = JobState.read(cell.value());
        long now = cell.now().toEpochMilli();
        long due = last == null ? now : Math.max(now, last.plausibleTick() + period);
        long startAt = period >= 6 * HOUR && period % HOUR == 0 ? due - CLOCK_CHANGE : due;
        return startAt - now <= jitter(period)
                ? new JobSlot(due, startAt, period, rerun)
                : new JobSlot(now, now, period, rerun);
    }

    private static long jitter(long period) {
        return Math.min(period / 10, MAX_JITTER);
    }

    boolean isPeriodic() {
        return period > 0;
    }

    /** Returns why this slot must not run, or null if it may. */
    @Nullable
    JobResult reasonToSkip(Cell cell) {
        JobState last = JobState.read(cell.value());
        if (last != null && tick - last.plausibleTick() < spacing() && !repeats(last)) {
            return JobResult.ALREADY_RAN;
        }
        return mayBeForgotten(cell) ? JobResult.MAY_HAVE_RUN : null;
    }

    boolean mayBeForgotten(Cell cell) {
        return !rerun
                && !isPeriodic()
                && earliestStart(tick) < cell.remembersSince().toEpochMilli();
    }

    /** Returns until when a store that forgets this recorded tick would allow a second run. */
    Instant protectedUntil(long recordedTick) {
        return Instant.ofEpochMilli(isPeriodic() ? recordedTick + period : earliestStart(recordedTick));
    }

    /** Tells whether {@code last} is an unfinished run of this slot that the caller wants to repeat. */
    boolean repeats(@Nullable JobState last) {
        return rerun && last != null && last.isUnfinished() && Math.abs(tick - last.plausibleTick()) < spacing();
    }

    private long spacing() {
        return Math.max(1, period);
    }

    /** Returns the tick to record for a run that starts at {@code now}. */
    long tickToRecord(@Nullable JobState last, long now) {
        if (last != null && repeats(last)) {
            return last.plausibleTick();
        }
        if (!isPeriodic()) {
            return tick;
        }
        if (now - tick > jitter(period)) {
            return now;
        }
        // Each early run moves the schedule a little, so that there is room for the next clock change.
        return tick - now > jitter(period) ? tick - jitter(period) : tick;
    }
}
