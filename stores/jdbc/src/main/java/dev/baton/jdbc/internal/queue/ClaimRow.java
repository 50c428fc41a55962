package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.schema.Marker;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.spi.Claim;
import dev.baton.support.queue.QueuedClaim;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * A row of {@code baton_claim}.
 *
 * @param place orders the queue. Conflicting claims are granted in that order, so it is the grant number too
 * @param hasNews whether the claim's client may not know yet that the claim was granted or revoked
 */
record ClaimRow(Key key, long place, QueuedClaim claim, boolean hasNews) {
    static final String QUEUE_INDEX = "baton_claim_queue";
    static final String NO_NEWS = "-";

    /** Reads a row of {@link Marker#selectRows}. */
    static ClaimRow read(ResultSet row) throws SQLException {
        Key key = Key.read(row, 2);
        long place = row.getLong(3);
        Claim claim = new Claim(key.name(), row.getString(1), row.getInt(4), row.getInt(5), row.getString(6));
        QueuedClaim queued = new QueuedClaim(
                claim, row.getBoolean(7) ? place : 0, row.getBoolean(8), row.getLong(9), row.getLong(10));
        return new ClaimRow(key, place, queued, !row.getString(11).equals(NO_NEWS));
    }

    /** Returns the database's time at which a row of {@link Marker#selectRows} was read. */
    static long timeOf(ResultSet row) throws SQLException {
        return row.getLong(12);
    }

    String id() {
        return claim.id();
    }

    int weight() {
        return claim.claim().weight();
    }

    Position.Entry entry() {
        return new Position.Entry(
                place, (double) weight() / claim.claim().capacity(), claim.isGranted(), claim.since());
    }

    List<Object> values() {
        return List.of(
                id(),
                key.bytes(),
                place,
                weight(),
                claim.claim().capacity(),
                claim.claim().label(),
                claim.isGranted(),
                claim.revoked(),
                claim.since(),
                claim.expiresAt(),
                hasNews ? Claim.clientOf(id()) : NO_NEWS);
    }
}
