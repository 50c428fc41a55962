package dev.baton.redis.internal.connection;

import dev.baton.support.Durations;
import java.time.Duration;

/**
 * A server that may have forgotten claims grants nothing for the guard time, and no answer is trusted for longer.
 *
 * @param time zero if the guard is off
 * @param coversFailover false if the script must not read the replication id, and so notices only a missing marker
 */
public record Guard(Duration time, boolean coversFailover) {
    public static final Guard DEFAULT = new Guard(Duration.ofSeconds(10), true);
    public static final String OFF_OPTION = "unsafe-no-guard";
    public static final String UNGUARDED_FAILOVER_OPTION = "unsafe-unguarded-failover";

    /** Reads the settings that the script has found in a marker. */
    public static Guard recorded(String text) {
        return new Guard(Duration.ofMillis(Long.parseLong(text.split(" ", 2)[0])), !text.contains("unguarded"));
    }

    public Guard withTime(Duration other) {
        if (other.compareTo(Duration.ofMillis(500)) < 0 || other.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException(
                    "The guard time must be from 500ms to 1h. To switch the guard off, use " + OFF_OPTION + "=true");
        }
        return new Guard(Duration.ofMillis(other.toMillis()), coversFailover);
    }

    /** Returns for how many nanoseconds no new primary can grant, if the old one was confirmed this long ago. */
    public long protection(long confirmationAge) {
        return time.isZero() ? Long.MAX_VALUE : time.toNanos() - Math.max(0, confirmationAge);
    }

    /** Returns the settings as they are written in a URI. */
    @Override
    public String toString() {
        return (time.isZero() ? OFF_OPTION + "=true" : "guard=" + Durations.format(time))
                + (coversFailover ? "" : "&" + UNGUARDED_FAILOVER_OPTION + "=true");
    }
}
