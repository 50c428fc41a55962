package dev.baton.jdbc.internal.schema;

import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.dialect.ServerIdentity;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The one row of {@code baton_claim} that is not a claim. It is kept there so that whatever empties the table takes it
 * too. Every transaction reads it, and the clock with it. Times are the database's, in microseconds.
 *
 * @param epoch when the database last may have forgotten its holders, or was first used
 * @param serverRun the {@link ServerIdentity#run} of the server in this epoch
 * @param longestLease the longest lease of any client, in milliseconds. {@code baton_format} has a copy
 * @param leaseSeenAt when a client with that lease was last known to run
 * @param pausedUntil nothing is granted before this time
 * @param now the time at which the row was read
 * @param probe the {@link ServerIdentity#probe} of the server from which the row was read
 */
public record Marker(
        long epoch, String serverRun, int longestLease, long leaseSeenAt, long pausedUntil, long now, String probe) {

    public static final String PAUSE_REASON =
            "The database restarted, failed over or lost Baton's tables, so nothing is "
                    + "granted until the leases of earlier holders have run out";

    private static final String ID = "marker";

    /** Returns a query of the rows of {@code baton_claim}, up to its condition. The marker may be one of the rows. */
    public static Sql selectRows(Syntax syntax, String index) {
        return Sql.of("SELECT " + Table.CLAIM.columnList() + ", " + syntax.clock() + ", CASE WHEN capacity = 0 THEN "
                + syntax.serverProbe() + " END FROM baton_claim" + syntax.indexHint(index) + " WHERE ");
    }

    /** Reads the marker from a row of {@link #selectRows}. */
    public static Marker of(ResultSet row) throws SQLException {
        return new Marker(
                row.getLong(3),
                row.getString(6),
                row.getInt(4),
                row.getLong(9),
                row.getLong(10),
                row.getLong(12),
                row.getString(13));
    }

    /** Returns a query that adds the marker to the list, if there is one. */
    public static Sql select(Syntax syntax, List<Marker> found) {
        return selectRows(syntax, "PRIMARY").plus("id = ?", ID).reading(row -> found.add(of(row)));
    }

    public static Optional<Marker> read(Session session) throws SQLException {
        List<Marker> found = new ArrayList<>();
        session.execute(select(session.syntax(), found));
        return found.stream().findFirst();
    }

    public Duration pauseLeft() {
        return Duration.of(Math.max(0, pausedUntil - now), ChronoUnit.MICROS);
    }

    /** Returns the condition that the epoch and the server are still the same, and that grants are allowed at a time. */
    public Sql allowsGrantsAt(Syntax syntax, long time) {
        return Sql.of(
                syntax.serverProbe()
                        + " = ? AND EXISTS (SELECT 1 FROM baton_claim WHERE id = ? AND place = ? AND expires_at < ?)",
                probe,
                ID,
                epoch,
                time);
    }

    /** Baton 0.1.0 does not record the server. It writes the row's id in that place. */
    boolean namesServer() {
        return !serverRun.equals(ID);
    }

    Sql write(Syntax syntax) {
        List<Object> row = List.of(
                ID,
                Key.RESERVED.bytes(),
                epoch,
                longestLease,
                0,
                serverRun,
                false,
                false,
                leaseSeenAt,
                pausedUntil,
                "-");
        return syntax.upsert(
                Table.CLAIM, List.of(row), syntax.overwrite("place", "weight", "label", "since", "expires_at"));
    }
}
