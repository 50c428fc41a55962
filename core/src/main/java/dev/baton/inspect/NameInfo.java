package dev.baton.inspect;

import dev.baton.JobRun;
import java.time.Duration;
import java.util.Optional;

/** Everything that the store keeps under one name. */
public interface NameInfo {

    /** Returns its holders and waiters. */
    LockInfo lock();

    /** Returns the latch of this name, if there is one. */
    Optional<LatchInfo> latch();

    /** Returns the latest run of the job of this name, if there has been one. */
    Optional<JobRun> lastRun();

    /** Returns how much is left of the cooldown of this name, if one is running. */
    Optional<Duration> cooldown();
}
