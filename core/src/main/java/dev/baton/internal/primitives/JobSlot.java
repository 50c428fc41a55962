package dev.baton.internal.primitives;

import dev.baton.internal.codec.JobState;
import dev.baton.spi.Cell;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The run that one call of a job is after. All times are milliseconds.
 *
 * @param spacing how long after the last tick this one must be: the period, or 1 for a scheduled instant
 * @param slack how late the run may start and still count as this tick
 * @param rerun whether an unfinished run of this slot may be repeated
 */
record JobSlot(long tick, long spacing, long slack, boolean rerun) {

    static JobSlot at(Instant tick, boolean rerun) {
        return new JobSlot(tick.toEpochMilli(), 1, Long.MAX_VALUE, rerun);
    }

    /** Returns the slot that is due now, or within its slack; or else the last one, which only a rerun can enter. */
    static JobSlot next(Cell cell, long period, boolean rerun) {
        JobState last = JobState.read(cell.value());
        long now = cell.now().toEpochMilli();
        long slack = Math.min(period / 10, 60_000);
        long due = last == null ? now : Math.max(now, last.tick() + period);
        return new JobSlot(due - now <= slack ? due : now, period, slack, rerun);
    }

    boolean isOpen(Cell cell) {
        JobState last = JobState.read(cell.value());
        boolean remembered = cell.remembersSince().equals(Instant.EPOCH)
                || tick >= cell.remembersSince().toEpochMilli();
        return remembered && (last == null || tick - last.tick() >= spacing || repeats(last));
    }

    boolean repeats(@Nullable JobState last) {
        return rerun && last != null && last.isUnfinished() && Math.abs(tick - last.tick()) < spacing;
    }

    /** Returns the tick to record for a run that starts when the cell was read. */
    long tickToRecord(Cell cell) {
        JobState last = JobState.read(cell.value());
        if (last != null && repeats(last)) {
            return last.tick();
        }
        long now = cell.now().toEpochMilli();
        return now - tick > slack ? now : tick;
    }
}
