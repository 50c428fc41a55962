package dev.baton.support.records;

import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Cells;
import dev.baton.spi.Page;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Versioned records on a server, in one Baton namespace. This interface is not yet stable.
 *
 * <p>The methods may block, for about the request timeout at most, and several threads call them at once. Reads and
 * writes are linearizable, and a confirmed write survives a failover. A call fails with {@link StoreUnavailableException},
 * or with {@link StoreSetupException} if trying again cannot help. A failed write may still take effect.
 *
 * <p>A key is up to 1,600 characters of printable ASCII.
 */
public interface RecordStore extends AutoCloseable {

    /** The key of the record by which Baton notices that the server has lost its data. */
    String MARKER = "marker";

    /**
     * What load a server can take, and how exact its clock is.
     *
     * @param threads how many calls may run at once
     * @param names on how many names one client may have claims. Each costs a write in every quarter of a lease
     * @param clients how many clients may have claims on one name, with a lease of 10 s. Their renewals race to write one
     *     record, so a longer lease allows more in proportion
     * @param queueLength the size in characters at which a name's record takes no more claims. It may grow by half
     * @param clockResolution by how much {@link VersionedRecord#serverTime} may be rounded down
     */
    record Limits(int threads, int names, int clients, int queueLength, Duration clockResolution) {}

    /** Receives changes of records. Its methods do not block. */
    interface Watcher {
        /** A record was written, or deleted if the content is null. Changes may be merged or repeated. */
        void changed(String key, long version, @Nullable RecordContent content);

        /** The watch has broken, and reports nothing more. */
        void ended();
    }

    /** Returns the limits, which never change. */
    Limits limits();

    /** Returns the record, present or absent. */
    VersionedRecord read(String key);

    /**
     * Returns the record for a poll. It may be out of date, but no older than this client's last call, and a failover must
     * not be able to undo it.
     */
    default VersionedRecord poll(String key) {
        return read(key);
    }

    /**
     * Returns the newest state of the record without waiting for replication, so a failover may undo it. A client that
     * has lost a race starts again from this, because a slow read would be out of date on arrival. Nothing may be
     * concluded from it until {@link #replacePeeked} has succeeded.
     *
     * @return null if the server has nothing quicker than {@link #read}
     */
    default @Nullable VersionedRecord peek(String key) {
        return null;
    }

    /**
     * Does what {@link #compareAndSet} does, for a present record that {@link #peek} returned. If a failover can undo a version and use its
     * number again, this must compare the content too.
     */
    default @Nullable VersionedRecord replacePeeked(VersionedRecord peeked, @Nullable RecordContent content) {
        return compareAndSet(peeked.key(), peeked.version(), content);
    }

    /**
     * Writes or deletes a record, if it has the expected version. The new version must be below 2<sup>52</sup>. It must be
     * greater than every earlier version of this key, even through deletion, and than those of this client's earlier
     * writes. Grant numbers come from it.
     *
     * @param expectedVersion {@link VersionedRecord#ABSENT} to create the record
     * @param content null to delete the record
     * @return the record afterwards, or null if it had another version. A write that the server's client repeated after a
     *     lost reply may also return null
     */
    @Nullable
    VersionedRecord compareAndSet(String key, long expectedVersion, @Nullable RecordContent content);

    /**
     * Creates the record of a queue, as {@link #compareAndSet} does. It may return null although it has succeeded, because
     * Baton then finds its claims in the record.
     */
    default @Nullable VersionedRecord createQueue(String key, RecordContent content) {
        return compareAndSet(key, VersionedRecord.ABSENT, content);
    }

    /**
     * Deletes the record of an empty queue, as {@link #compareAndSet} does. It may return false although it has succeeded.
     * A crash may undo it, unless the key has been written since. The claim that then returns is not renewed, and expires.
     */
    default boolean deleteQueue(String key, long expectedVersion) {
        return compareAndSet(key, expectedVersion, null) != null;
    }

    /**
     * Returns some of the present records whose keys start with the prefix, with a bounded amount of work.
     *
     * @param cursor null for the first page
     */
    Page<VersionedRecord> scan(String prefix, @Nullable String cursor);

    /**
     * Starts to report the changes of all records, and returns once that has begun. Baton watches only while this client
     * waits for something, and replaces a watch that does not report this client's own writes.
     *
     * @return what ends the watch, or null if the server cannot do this. Baton then polls
     */
    default Cells.@Nullable Watch watch(Watcher watcher) {
        return null;
    }

    /** Says where the records are, for an operator and without a password. */
    String location();

    /** Checks the server's version, the rights, and settings that endanger locks. Changes nothing. */
    List<Finding> diagnose();

    /** Disconnects promptly. */
    @Override
    void close();
}
