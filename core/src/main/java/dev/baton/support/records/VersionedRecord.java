package dev.baton.support.records;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record as a {@link RecordStore} read or wrote it.
 *
 * @param version positive, or {@link #ABSENT}
 * @param content null if the record is absent
 * @param serverTime the server's clock at some moment during the call
 * @param marker the content that the record {@link RecordStore#MARKER} had during the call, or null if the call does not
 *     show that. It saves Baton a read
 */
public record VersionedRecord(
        String key,
        long version,
        @Nullable RecordContent content,
        Instant serverTime,
        @Nullable RecordContent marker) {

    /** The version of a record that does not exist. */
    public static final long ABSENT = 0;

    /** Creates the answer of a call that does not show the marker. */
    public VersionedRecord(String key, long version, @Nullable RecordContent content, Instant serverTime) {
        this(key, version, content, serverTime, null);
    }

    /** Returns this answer with the marker that the same call found. */
    public VersionedRecord withMarker(@Nullable RecordContent found) {
        return new VersionedRecord(key, version, content, serverTime, found);
    }

    /** Returns the answer for a record that does not exist. */
    public static VersionedRecord absent(String key, Instant serverTime) {
        return new VersionedRecord(key, ABSENT, null, serverTime);
    }
}
