package dev.baton.redis.internal.connection;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/**
 * Follows a server's time of day with this process's monotonic clock. If the server's clock jumps forward, its leases
 * seem to be over while their holders still trust them. So this clock follows a jump only after the guard time.
 */
public final class ServerClock {
    private static final long TOLERANCE_MICROS = 20_000;

    private final Duration guardTime;
    private boolean known;
    /** The server's clock is at least this many microseconds ahead of {@link System#nanoTime}. */
    private long offset;
    /** At the last reading, it was at most this far ahead. */
    private long greatestOffset;

    private long offsetBeforeJump;
    private long jumpTrustedAt = System.nanoTime();

    ServerClock(Duration guardTime) {
        this.guardTime = guardTime;
    }

    /** Notes the server's time from a reply that has just arrived. */
    public void note(long micros, long sentAt) {
        long now = System.nanoTime();
        long least = micros - NANOSECONDS.toMicros(now);
        if (known && least > greatestOffset + TOLERANCE_MICROS) {
            offsetBeforeJump = hasJumped() ? Math.min(offset, offsetBeforeJump) : offset;
            jumpTrustedAt = now + guardTime.toNanos();
        }
        greatestOffset = micros - NANOSECONDS.toMicros(sentAt);
        // A slow reply says little, so a better reading stands unless the server's clock has fallen behind it.
        offset = known && offset <= greatestOffset ? Math.max(offset, least) : least;
        known = true;
    }

    public boolean hasJumped() {
        return System.nanoTime() - jumpTrustedAt < 0;
    }

    /** Returns a time that the server's clock had reached at this moment of {@link System#nanoTime}, without any jump. */
    public long at(long moment) {
        return known ? NANOSECONDS.toMicros(moment) + (hasJumped() ? Math.min(offset, offsetBeforeJump) : offset) : 0;
    }
}
