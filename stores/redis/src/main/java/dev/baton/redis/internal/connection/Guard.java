package dev.baton.redis.internal.connection;

import dev.baton.support.Durations;
import java.time.Duration;

/**
 * A server that may have forgotten claims grants nothing for the guard time, and no answer is trusted for longer.
 *
 * @param time zero if the guard is off
 */
public record Guard(Duration time) {
    public static final Guard DEFAULT = new Guard(Duration.ofSeconds(10));
    public static final Guard OFF = new Guard(Duration.ZERO);

    public static Guard of(Duration time) {
        if (time.compareTo(Duration.ofMillis(500)) < 0 || time.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException(
                    "The guard time must be from 500ms to 1h. To switch the guard off, use unsafe-no-guard=true");
        }
        return new Guard(Duration.ofMillis(time.toMillis()));
    }

    /** Returns for how many nanoseconds no new primary can grant, if the old one was confirmed this long ago. */
    public long protection(long confirmationAge) {
        return time.isZero() ? Long.MAX_VALUE : time.toNanos() - Math.max(0, confirmationAge);
    }

    /** Returns the setting as it is written in a URI. */
    @Override
    public String toString() {
        return time.isZero() ? "unsafe-no-guard=true" : "guard=" + Durations.format(time);
    }
}
