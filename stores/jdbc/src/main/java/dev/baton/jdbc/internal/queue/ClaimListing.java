package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.schema.Marker;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.spi.Page;
import dev.baton.spi.StoredClaim;
import java.sql.SQLException;
import java.util.List;

/** Reads claims for operators, without a transaction or a lock. A cursor is the last name of the page before. */
public final class ClaimListing {
    private static final int PAGE = 1000;

    private record Row(Key key, StoredClaim claim) {}

    private ClaimListing() {}

    public static List<StoredClaim> claimsOf(Session session, Key key) throws SQLException {
        return live(read(session, Sql.of("name = ? ORDER BY name, place", (Object) key.bytes())));
    }

    public static Page<StoredClaim> page(Session session, Sql range) throws SQLException {
        List<Row> rows = read(
                session,
                range.plus(" ORDER BY name, place").plus(session.syntax().limit(PAGE)));
        if (rows.size() < PAGE) {
            return new Page<>(live(rows), null);
        }
        // The limit may have cut the queue of the last name, so that queue is read again as a whole.
        Key last = rows.get(PAGE - 1).key();
        rows.removeIf(row -> row.key().equals(last));
        return new Page<>(Sql.concat(live(rows), claimsOf(session, last)), last.name());
    }

    private static List<Row> read(Session session, Sql condition) throws SQLException {
        return session.list(
                Marker.selectRows(session.syntax(), ClaimRow.QUEUE_INDEX).plus(condition), result -> {
                    ClaimRow row = ClaimRow.read(result);
                    return new Row(row.key(), row.claim().inspectAt(ClaimRow.timeOf(result)));
                });
    }

    private static List<StoredClaim> live(List<Row> rows) {
        return rows.stream()
                .map(Row::claim)
                .filter(claim -> !claim.leaseLeft().isNegative())
                .toList();
    }
}
