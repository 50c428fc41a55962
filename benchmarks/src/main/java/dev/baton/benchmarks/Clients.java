package dev.baton.benchmarks;

import java.time.Duration;

/** The connected clients of one contender. */
interface Clients extends AutoCloseable {

    /**
     * Acquires and releases for this long, and then lets the calls that are under way finish.
     *
     * @param arrivalsPerSecond the mean rate at which calls arrive, or 0 to make each call as soon as a thread is free
     */
    Counts run(Duration length, double arrivalsPerSecond);

    @Override
    void close();
}
