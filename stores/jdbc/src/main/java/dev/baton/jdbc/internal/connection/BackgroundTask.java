package dev.baton.jdbc.internal.connection;

/** Something that the {@link Worker} does from time to time, between batches. */
public interface BackgroundTask {

    /** Returns how many nanoseconds remain until the task is due. */
    long dueIn(long now);

    /** Runs the task. It first sets the time of its next run, so that a failure is not repeated at once. */
    void run(long now, long deadline);
}
