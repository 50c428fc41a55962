package dev.baton.inspect;

import dev.baton.spi.StoreStatus;
import java.util.List;
import java.util.stream.Stream;

/**
 * Looks at one namespace of a store. Only {@code revoke} changes anything. Every method throws a {@link
 * dev.baton.StoreException} if the store does not answer or cannot be used.
 */
public interface Inspector extends AutoCloseable {

    /** Tells which server, database and schema hold the locks, and whether grants are paused. It costs one round trip. */
    StoreStatus status();

    /** Returns everything that is known about a name. An unknown name is free. */
    NameInfo show(String name);

    /**
     * Lists the names with this prefix that are held or waited for, in no particular order. Pages are fetched as the
     * stream is consumed. The list is therefore not a snapshot, and needs little memory however long it is.
     */
    Stream<LockInfo> locks(String prefix);

    /** Lists the latches with this prefix, in the manner of {@link #locks}. */
    Stream<LatchInfo> latches(String prefix);

    /** Lists the jobs with this prefix that have run, in the manner of {@link #locks}. */
    Stream<JobInfo> jobs(String prefix);

    /**
     * Stops the renewal of one holder, and tells it that its hold is lost. The next waiter enters once that holder has
     * released or its lease has run out, so there are never two valid holders.
     *
     * @param claimId the {@linkplain ClaimInfo#id() id} of one of the name's holders
     * @return false if that claim does not hold the name, or no longer does
     */
    boolean revoke(String name, String claimId);

    /**
     * Revokes every holder of the name. Holds of the {@code Baton} that this inspector came from are already lost when the
     * call returns, so a test can use it to see what its code does after a loss.
     *
     * @return false if nobody holds the name
     */
    boolean revoke(String name);

    /** Checks the store's location, round-trip time, clock, version, rights and settings. */
    List<Finding> diagnose();

    @Override
    void close();
}
