package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.schema.FailoverGuard;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.Table;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Takes and releases a lock that nobody else wants without reading its queue, in fewer round trips than a transaction.
 * A shortcut that fails costs a round trip, so it is tried only while this client's lone requests meet no other claims.
 */
final class Shortcuts {
    private final FailoverGuard guard;
    private final long leaseMicros;
    private boolean lastNameWasFree = true;
    /** The last claim that was found granted with nobody waiting behind it. */
    private String lastHolder = "";

    private long lastHolderPlace;

    Shortcuts(FailoverGuard guard, Duration lease) {
        this.guard = guard;
        this.leaseMicros = lease.toNanos() / 1000;
    }

    /** Returns the outcome of the operation, or null if it needs a transaction. */
    @Nullable
    Object attempt(Session session, Operation<?> operation) throws SQLException {
        if (operation.newClaim != null && lastNameWasFree && operation.skipped == 0) {
            return claim(session, operation, operation.newClaim);
        }
        if (operation.isRelease && operation.claimId.equals(lastHolder)) {
            lastHolder = "";
            return session.dialect().deleteIfLast(operation.claimId, operation.bucket, lastHolderPlace) ? true : null;
        }
        return null;
    }

    /** The client proposes the place. The database accepts it if it is after the bucket's last and not after its clock. */
    private @Nullable Answer claim(Session session, Operation<?> operation, Claim claim) throws SQLException {
        Syntax syntax = session.syntax();
        long place = guard.estimateNow();
        byte[] name = operation.key.bytes();
        Sql insert = Sql.of(
                "INSERT INTO baton_claim (" + Table.CLAIM.columnList() + ") SELECT ?, ?, ?, ?, ?, ?, TRUE, FALSE, "
                        + syntax.clock() + ", " + syntax.clock() + " + ?, '" + ClaimRow.NO_NEWS + "'",
                claim.id(),
                name,
                place,
                claim.weight(),
                claim.capacity(),
                claim.label(),
                leaseMicros);
        Sql condition = Sql.of(
                        syntax.clock() + " >= ? AND NOT EXISTS (SELECT 1 FROM baton_claim"
                                + syntax.indexHint(ClaimRow.QUEUE_INDEX) + " WHERE name = ?) AND ",
                        place,
                        name)
                .plus(guard.marker().allowsGrantsAt(syntax, place));
        return session.dialect().insertIf(insert, condition, operation.bucket, place)
                ? new Answer.Granted(place, guard.trust(), 0)
                : null;
    }

    /** Notes the outcome of an operation that had a batch to itself. */
    void learnFrom(Operation<?> operation) {
        Object outcome = operation.result.isCompletedExceptionally() ? null : operation.result.getNow(null);
        if (operation.newClaim != null) {
            lastNameWasFree = outcome instanceof Answer.Granted && !operation.metOthers;
        }
        if (outcome instanceof Answer.Granted granted && granted.waiting() == 0) {
            lastHolder = operation.claimId;
            lastHolderPlace = granted.grant();
        }
    }
}
