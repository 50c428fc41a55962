package dev.baton.internal.runtime;

import java.util.concurrent.Future;

/** The engine's clocks and threads, so that tests can put both under their own control. */
public interface Scheduler {

    Moment now();

    /** Runs a task that never blocks, on the thread that also renews. */
    Future<?> schedule(long delayNanos, Runnable task);

    /** Runs a task that may block or call users' code. */
    void execute(Runnable task);

    /** Runs a loss callback or the search for deadlocks, on threads that users' other work cannot occupy. */
    void alert(Runnable callback);

    /** Stops the timer. What has been handed to the other threads still runs. */
    void close();
}
