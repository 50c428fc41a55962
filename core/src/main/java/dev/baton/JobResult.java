package dev.baton;

/** Whether a call of a {@link Job} ran its body, and if not, why. */
public enum JobResult {
    /** The body ran in this call. */
    RAN("it ran here"),

    /** This tick or a later one has been started, or the period is not over. Most processes get this result. */
    ALREADY_RAN("it has already been started for this tick or period"),

    /** The run of an earlier tick still holds the lock. */
    STILL_RUNNING("an earlier run is still in progress"),

    /** For a whole lease, the job's lock was held by something that is not a run of the job. */
    LOCK_BUSY("its lock is held by something that is not a run of the job"),

    /** The store may have lost data since the tick, so nobody can tell whether it ran. Baton logs a warning. */
    MAY_HAVE_RUN("the store may have lost its data since this tick, which may have run already"),

    /** The thread was interrupted before the run was recorded. Its interrupt flag is still set. */
    INTERRUPTED("the thread was interrupted");

    private final String description;

    JobResult(String description) {
        this.description = description;
    }

    /** Tells whether the body ran in this call. */
    public boolean ran() {
        return this == RAN;
    }

    /** Returns a clause that can follow "because". */
    public String description() {
        return description;
    }
}
