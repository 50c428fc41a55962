package dev.baton.benchmarks.locks;

import java.time.Duration;
import java.util.concurrent.locks.Lock;

/** One client of one library. A library that has only a mutex is never asked for another mode. */
public interface Locks extends AutoCloseable {
    int PERMITS = 3;
    Duration NO_LIMIT = Duration.ofDays(1);

    /** What one call does once it has the lock. */
    interface Body extends Runnable {
        void recordWait();

        /** Does the work of this many calls at once. */
        void perform(int calls);

        @Override
        default void run() {
            recordWait();
            perform(1);
        }
    }

    /** Waits for the name without a time limit, runs the body, and releases. */
    void hold(Mode mode, String name, Body body) throws Exception;

    /** Sets a semaphore up, for a library that needs that done once beforehand. */
    default void createSemaphore(String name) {}

    @Override
    void close();

    static void under(Lock lock, Runnable body) {
        lock.lock();
        try {
            body.run();
        } finally {
            lock.unlock();
        }
    }
}
