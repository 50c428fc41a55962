package dev.baton.jdbc.internal;

import dev.baton.jdbc.internal.connection.BackgroundTask;
import dev.baton.jdbc.internal.connection.Database;
import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.connection.Worker;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.queue.Operation;
import dev.baton.jdbc.internal.queue.QueueBatcher;
import dev.baton.jdbc.internal.schema.FailoverGuard;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Removes expired cells, and the expired claims of names that nobody asks for again, in every namespace. Each run looks
 * at one page of each table. It also reads the marker, so that an idle client starts the pause soon after a failover.
 */
final class Sweeper implements BackgroundTask {
    private final Database database;
    private final FailoverGuard guard;
    private final QueueBatcher batcher;
    private final long intervalNanos;
    /** The first sweep comes at once. Otherwise short-lived processes would never do one. */
    private long due = System.nanoTime();
    /** The id after which the next page starts. Clients start at different points, so they share the work. */
    private String cursor;

    Sweeper(Database database, FailoverGuard guard, QueueBatcher batcher, String clientId, Duration interval) {
        this.database = database;
        this.guard = guard;
        this.batcher = batcher;
        this.intervalNanos = interval.toNanos();
        this.cursor = clientId;
    }

    @Override
    public long dueIn(long now) {
        return due - now;
    }

    /** A queue checks the expiry again under its lock, so a claim that was renewed meanwhile is safe. */
    @Override
    public void run(long now, long deadline) {
        due = now + intervalNanos;
        List<Operation<?>> expired = new ArrayList<>();
        List<String> ids = database.run(deadline, session -> {
            long time = guard.readMarker(session).now();
            if (deleteExpiredCells(session, time) == Worker.MAX_BATCH) {
                due = now;
            }
            Sql page = Sql.of(
                            "SELECT id, name, expires_at FROM baton_claim WHERE id > ? AND capacity > 0 ORDER BY id",
                            cursor)
                    .plus(session.syntax().limit(Worker.MAX_BATCH));
            return session.list(page, row -> {
                if (row.getLong(3) < time) {
                    expired.add(Operation.sweep(Key.read(row, 2), row.getString(1)));
                }
                return row.getString(1);
            });
        });
        if (!expired.isEmpty()) {
            batcher.run(expired, deadline);
        }
        boolean reachedEnd = ids.size() < Worker.MAX_BATCH;
        if (reachedEnd ? !cursor.equals("-") : !expired.isEmpty()) {
            due = now;
        }
        cursor = reachedEnd ? "-" : ids.get(ids.size() - 1); // A dash sorts before every id.
    }

    private static int deleteExpiredCells(Session session, long time) throws SQLException {
        Syntax syntax = session.syntax();
        Sql expired = Sql.of(" FROM baton_cell WHERE expires_at < ?", time);
        List<byte[]> names = session.list(
                Sql.of("SELECT name").plus(expired).plus(syntax.limit(Worker.MAX_BATCH)), row -> row.getBytes(1));
        if (!names.isEmpty()) {
            session.execute(Sql.of("DELETE").plus(expired).plus(" AND ").plus(syntax.in("name", names)));
        }
        return names.size();
    }
}
