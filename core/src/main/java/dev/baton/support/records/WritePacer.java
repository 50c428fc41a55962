package dev.baton.support.records;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Spaces out one client's writes to one record, so that all clients get their writes in. Times are local, in
 * microseconds. Only the thread that runs the record's batch uses this.
 */
final class WritePacer {
    private static final int LONGEST_STREAK = 6;
    private static final int ROUND_TRIPS_FOR_OTHERS = 3;
    private static final long LONGEST_PAUSE = 1_000_000;
    private static final long PAUSE_PER_PLACE = 10_000;
    /** A store that answers faster than this is in the JVM, where no write takes long enough to starve another. */
    private static final long SHORTEST_ROUND_TRIP = 100;

    private int streak;
    private int racesLost;
    private long roundTrip;
    private long lastWriteEnd;

    /**
     * A client that knows the record's version needs no read, so it could win every race against a client that does.
     * After some writes in a row it therefore leaves time for another client to read and write.
     */
    void beforeWrite(long now) {
        long gap = ROUND_TRIPS_FOR_OTHERS * roundTrip - (now - lastWriteEnd);
        streak = gap > 0 ? streak + 1 : 0;
        if (streak >= LONGEST_STREAK) {
            streak = 0;
            pause(gap);
        }
    }

    /** Notes a write. After a deletion others need no read to write, so that ends the streak. */
    void won(long sent, long now, boolean deleted) {
        racesLost = 0;
        roundTrip = now - sent;
        lastWriteEnd = now;
        streak = deleted ? 0 : streak;
    }

    /**
     * Waits for a random time, so that the clients in a race do not collide again. The time doubles with each loss, or else
     * the attempts of a few hundred clients would leave the server no time for the winner.
     *
     * @param place where this client stands in the queue, from 1. Those behind it wait for it, so they pause for longer
     */
    void lost(long sent, long now, long place) {
        streak = 0;
        roundTrip = now - sent;
        if (++racesLost > 1) {
            long longest = Math.min(place * PAUSE_PER_PLACE, LONGEST_PAUSE);
            pause(ThreadLocalRandom.current().nextLong(1 + Math.min(roundTrip << Math.min(racesLost, 10), longest)));
        }
    }

    /** Returns how long the last write took. */
    long roundTrip() {
        return roundTrip;
    }

    private void pause(long micros) {
        if (roundTrip >= SHORTEST_ROUND_TRIP) {
            LockSupport.parkNanos(1000 * Math.min(micros, LONGEST_PAUSE));
        }
    }
}
