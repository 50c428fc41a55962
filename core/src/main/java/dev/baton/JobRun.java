package dev.baton;

import java.time.Instant;

/** One run of a {@link Job}. It is an immutable value. Later releases may add methods, so do not implement it. */
public interface JobRun {

    /** Returns the instant for which the run was scheduled. */
    Instant tick();

    /** Returns when the run began, by the store's clock. */
    Instant started();

    /** Returns who ran it. */
    Owner runner();

    /** Returns how far it got. */
    Outcome outcome();

    /** How far a run got. */
    enum Outcome {
        RUNNING,
        SUCCEEDED,
        /** The body threw. */
        FAILED,
        /** The runner died or lost its hold before it could record an outcome. */
        ABANDONED
    }
}
