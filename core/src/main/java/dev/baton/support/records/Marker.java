package dev.baton.support.records;

import dev.baton.StoreSetupException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The record that identifies a namespace's data. Times are the server's, in microseconds. Its text is the format version
 * and these fields, separated by spaces.
 *
 * @param createdAt is added to a version to make a grant number, so that tokens rise even if the versions start again
 * @param longestLease the longest lease of any client that has connected
 * @param lostAt when a client last found that the server had lost data, or 0
 * @param pausedUntil when all holders from before that loss have run out of time
 */
record Marker(long createdAt, long longestLease, long lostAt, long pausedUntil) {
    static final String FORMAT = "1";
    /** Stands for the marker of a store that nobody has set up. */
    static final Marker NONE = new Marker(0, 0, 0, 0);

    private static final Pattern TEXT = Pattern.compile(FORMAT + "( \\d{1,18}){4}( .*)?");

    static Marker of(@Nullable RecordContent content) {
        return content == null ? NONE : content.parse(RecordStore.MARKER, Marker.class, Marker::parse);
    }

    private static Marker parse(String text) {
        String[] field = text.split(" ", -1);
        if (!TEXT.matcher(text).matches()) {
            throw new StoreSetupException("The store's data is not in format version " + FORMAT
                    + ", which this version of Baton uses. Upgrade Baton, or choose another namespace.");
        }
        return new Marker(
                Long.parseLong(field[1]), Long.parseLong(field[2]), Long.parseLong(field[3]), Long.parseLong(field[4]));
    }

    RecordContent toRecord() {
        return RecordContent.of(FORMAT + " " + createdAt + " " + longestLease + " " + lostAt + " " + pausedUntil);
    }

    boolean exists() {
        return createdAt != 0;
    }
}
