package dev.baton.zookeeper.internal.client;

import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.data.Stat;

/** The leader's clock, which ZooKeeper shows only in the time stamps of writes. */
public final class ServerClock {
    private boolean known;
    private long millis;
    private long readAt;
    private long epoch;
    private long epochSeenAt;

    /** Notes the reply to a write that has just arrived. */
    public void observe(Stat written) {
        readAt = System.nanoTime();
        millis = written.getMtime();
        if (!known || epoch != epochOf(written)) {
            epoch = epochOf(written);
            epochSeenAt = readAt;
        }
        known = true;
    }

    /** Returns a time that the server has reached, or this machine's time if this client has never written. */
    public Instant now() {
        return known ? Instant.ofEpochMilli(millis + millisSince(readAt)) : Instant.now();
    }

    /** Returns how many milliseconds have certainly passed since a znode was written. */
    public long ageOf(Stat stat) {
        if (!known || epochOf(stat) > epoch) {
            return 0;
        }
        // An earlier leader used another clock, so it is only certain that the write came before the election.
        return isFromEarlierLeader(stat)
                ? millisSince(epochSeenAt)
                : Math.max(0, now().toEpochMilli() - stat.getMtime());
    }

    public boolean isFromEarlierLeader(Stat stat) {
        return known && epochOf(stat) < epoch;
    }

    /** Tells whether the last write was committed by a standalone server. The epochs of an ensemble start at 1. */
    public boolean isStandalone() {
        return known && epoch == 0;
    }

    private static long epochOf(Stat stat) {
        return stat.getMzxid() >>> Integer.SIZE;
    }

    private static long millisSince(long nanoTime) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanoTime);
    }
}
