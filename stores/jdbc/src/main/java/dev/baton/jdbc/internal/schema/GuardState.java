package dev.baton.jdbc.internal.schema;

import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.dialect.ServerIdentity;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link FailoverGuard} has stored, as of one moment. Times are the database's, in microseconds.
 *
 * @param format the format version, or 0 before the first use
 * @param recordedLease the copy of the longest lease, which outlives the marker
 * @param history the reserved row of {@code baton_cell}
 */
record GuardState(
        int format,
        int recordedLease,
        @Nullable Marker marker,
        @Nullable History history,
        long now) {

    /**
     * Says how far back the cells are complete.
     *
     * @param id the {@link ServerIdentity#history} of the server that they were written on
     * @param since earlier writes may have been lost
     */
    record History(String id, long since) {
        Sql write(Syntax syntax) {
            return syntax.upsert(
                    Table.CELL,
                    List.of(List.of(Key.RESERVED.bytes(), id, since, Long.MAX_VALUE)),
                    syntax.overwrite("content", "written_at"));
        }
    }

    /** Baton 0.1.0 writes the marker before the format. Reading in the other order never mistakes that for a loss. */
    static GuardState read(Session session) throws SQLException {
        int[] format = new int[2];
        List<Marker> marker = new ArrayList<>();
        List<History> history = new ArrayList<>();
        session.send(List.of(
                Sql.of("SELECT MAX(version), MAX(longest_lease) FROM baton_format")
                        .reading(row -> {
                            format[0] = row.getInt(1);
                            format[1] = row.getInt(2);
                        }),
                Marker.select(session.syntax(), marker),
                Sql.of("SELECT content, written_at FROM baton_cell WHERE name = ?", (Object) Key.RESERVED.bytes())
                        .reading(row -> history.add(new History(row.getString(1), row.getLong(2))))));
        Tables.requireKnownFormat(format[0]);
        return new GuardState(
                format[0],
                format[1],
                marker.isEmpty() ? null : marker.get(0),
                history.isEmpty() ? null : history.get(0),
                marker.isEmpty() ? session.now() : marker.get(0).now());
    }

    /** Returns the longest lease that is stored anywhere, in milliseconds. */
    int longestLease() {
        return Math.max(recordedLease, marker == null ? 0 : marker.longestLease());
    }
}
