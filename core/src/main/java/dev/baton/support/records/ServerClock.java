package dev.baton.support.records;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What this client knows of the server's clock, in microseconds. Each reply bounds the difference between that clock and
 * the local one. A lease is counted from the latest time that it can be, and ends only by the earliest. So a coarse clock
 * or a slow reply can make a lease longer, but never shorter.
 *
 * <p>If the server's clock jumps forward, as it may in a failover, claims go on expiring by the old clock until every
 * lease from before the jump is over.
 */
final class ServerClock {
    /** The bounds drift apart by one part in so many, which is twice as fast as NTP adjusts a clock. */
    private static final long DRIFT = 1000;

    private final LongSupplier nanoTime;
    private final long resolution;
    private final long origin;

    private boolean known;
    private long observedAt;
    private long leastOffset;
    private long greatestOffset;
    private long longestLease;
    private long offsetBeforeJump;
    private long jumpMattersUntil = Long.MIN_VALUE;

    ServerClock(LongSupplier nanoTime, Duration resolution) {
        this.nanoTime = nanoTime;
        this.resolution = micros(resolution);
        this.origin = nanoTime.getAsLong();
    }

    static long micros(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration);
    }

    static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    /** Returns the time by the local monotonic clock. */
    long local() {
        return (nanoTime.getAsLong() - origin) / 1000;
    }

    /** Makes a call, and learns from the time in its reply. */
    <T extends @Nullable VersionedRecord> T observe(Supplier<T> call) {
        long sent = local();
        T reply = call.get();
        if (reply != null) {
            observe(sent, reply.serverTime());
        }
        return reply;
    }

    /** Learns from a reply that has just arrived, to a call that was sent at this local time. */
    synchronized void observe(long sent, Instant serverTime) {
        long received = local();
        long least = micros(serverTime) - received;
        long greatest = micros(serverTime) + resolution - sent;
        long oldLeast = leastOffset - drift(received);
        long oldGreatest = greatestOffset + drift(received);
        if (known && least > oldGreatest) {
            offsetBeforeJump = received < jumpMattersUntil ? Math.min(offsetBeforeJump, oldGreatest) : oldGreatest;
            jumpMattersUntil = received + longestLease;
        }
        boolean agrees = known && least <= oldGreatest && greatest >= oldLeast;
        leastOffset = agrees ? Math.max(least, oldLeast) : least;
        greatestOffset = agrees ? Math.min(greatest, oldGreatest) : greatest;
        observedAt = received;
        known = true;
    }

    synchronized void setLongestLease(long micros) {
        longestLease = micros;
    }

    /** Returns a time that the server's clock has surely reached. Claims and cells expire by it. */
    synchronized long earliest() {
        long now = local();
        long offset = leastOffset - drift(now);
        return now + (now < jumpMattersUntil ? Math.min(offset, offsetBeforeJump) : offset);
    }

    /** Returns a time that the server's clock had not passed at this local time. */
    synchronized long latestAt(long localTime) {
        return localTime + greatestOffset + drift(localTime);
    }

    /**
     * Returns the time by which to show a record. It is no later than the record's own time, so whatever is shown as
     * expired has also expired for every other client.
     */
    long timeToShow(VersionedRecord record) {
        return Math.min(micros(record.serverTime()), earliest() + resolution);
    }

    /** A clock without any rounding is the local clock itself, which does not drift. */
    private long drift(long localTime) {
        return resolution == 0 ? 0 : Math.max(0, localTime - observedAt) / DRIFT;
    }
}
