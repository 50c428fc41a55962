package dev.baton.support.records;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record as a {@link RecordStore} read or wrote it.
 *
 * @param version positive, or {@link #ABSENT}
 * @param content null if the record is absent
 * @param serverTime the server's clock at some moment during the call
 */
public record VersionedRecord(
        String key, long version, @Nullable RecordContent content, Instant serverTime) {

    /** The version of a record that does not exist. */
    public static final long ABSENT = 0;

    /** Returns the answer for a record that does not exist. */
    public static VersionedRecord absent(String key, Instant serverTime) {
        return new VersionedRecord(key, ABSENT, null, serverTime);
    }
}
