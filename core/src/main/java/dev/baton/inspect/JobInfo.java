package dev.baton.inspect;

import dev.baton.JobRun;

/** A job that has run. */
public interface JobInfo {

    /** Returns the name of the job. */
    String name();

    /** Returns its latest run. */
    JobRun lastRun();
}
