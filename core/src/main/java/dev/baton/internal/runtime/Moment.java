package dev.baton.internal.runtime;

import java.util.concurrent.TimeUnit;

/** One reading of both local clocks. */
public record Moment(long nanos, long wallMillis) {

    /** Returns the nanoseconds since {@code earlier} by the monotonic clock, which is the one for waits and timers. */
    public long since(Moment earlier) {
        return nanos - earlier.nanos;
    }

    /**
     * Returns the nanoseconds since {@code earlier} by whichever clock has moved further, which is the measure for
     * validity. The monotonic clock stands still while the machine is suspended, and the store's clock does not.
     */
    public long atMostSince(Moment earlier) {
        // One millisecond is taken off, because the wall clock is rounded.
        return Math.max(since(earlier), TimeUnit.MILLISECONDS.toNanos(wallMillis - earlier.wallMillis - 1));
    }
}
