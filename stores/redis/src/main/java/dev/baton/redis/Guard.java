package dev.baton.redis;

import dev.baton.support.Durations;
import java.time.Duration;

/**
 * For how long a server that may have forgotten claims grants nothing, and so the longest that any answer is trusted.
 *
 * @param time zero if the guard is off
 */
record Guard(Duration time) {
    static final Guard DEFAULT = new Guard(Duration.ofSeconds(10));
    static final Guard OFF = new Guard(Duration.ZERO);

    private static final Duration SHORTEST = Duration.ofMillis(500);
    private static final Duration LONGEST = Duration.ofHours(1);

    static Guard of(Duration time) {
        if (time.compareTo(SHORTEST) < 0 || time.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("The guard time must be from " + Durations.format(SHORTEST) + " to "
                    + Durations.format(LONGEST) + "; only unsafe-no-guard=true switches the guard off");
        }
        return new Guard(Duration.ofMillis(time.toMillis()));
    }

    boolean isOff() {
        return time.isZero();
    }

    /** Returns for how long a successor would still be pausing, given evidence of this age that there was none yet. */
    long coverNanos(long evidenceAge) {
        return isOff() ? Long.MAX_VALUE : time.toNanos() - Math.max(0, evidenceAge);
    }

    /** Returns the setting as it is written in a URI. */
    @Override
    public String toString() {
        return isOff() ? "unsafe-no-guard=true" : "guard=" + Durations.format(time);
    }
}
