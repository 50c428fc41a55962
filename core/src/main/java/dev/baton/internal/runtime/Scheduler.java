package dev.baton.internal.runtime;

import java.util.concurrent.Future;

/** The clocks and threads of a client. Tests replace it, so that they control both. */
public interface Scheduler {
    Moment now();

    /**
     * Runs a task on the timer thread, which also renews leases. The task must not block or call users' code. It is run
     * again if it fails for lack of memory.
     */
    Future<?> schedule(long delayNanos, Runnable task);

    /** Runs a task that completes a user's future or calls a user's code. It uses the user's executor if there is one. */
    void execute(Runnable task);

    /** Runs a task that may block on Baton's own threads, so that it does not depend on the user's executor. */
    void alert(Runnable task);

    /** Registers the one action that runs if the JVM exits before {@link #close}. Returns false if that is too late. */
    default boolean onExit(Runnable action) {
        return true;
    }

    /** Stops the timer. Tasks for the other threads still run. */
    void close();
}
