package dev.baton.jdbc.internal.cell;

import dev.baton.jdbc.internal.connection.BackgroundTask;
import dev.baton.jdbc.internal.connection.Database;
import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.connection.Worker;
import dev.baton.jdbc.internal.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Deletes expired cells, in every namespace. It goes on at once while it finds a full batch of them. */
public final class CellSweeper implements BackgroundTask {
    private final Database database;
    private final long intervalNanos;
    private long due = System.nanoTime();

    public CellSweeper(Database database, Duration interval) {
        this.database = database;
        this.intervalNanos = interval.toNanos();
    }

    @Override
    public long dueIn(long now) {
        return due - now;
    }

    @Override
    public void run(long now, long deadline) {
        due = now + intervalNanos;
        if (database.run(deadline, CellSweeper::deleteExpired) == Worker.MAX_BATCH) {
            due = now;
        }
    }

    private static int deleteExpired(Session session) throws SQLException {
        Sql expired = Sql.of(" FROM baton_cell WHERE expires_at < ?", session.now());
        List<byte[]> names = session.list(
                Sql.of("SELECT name").plus(expired).plus(session.syntax().limit(Worker.MAX_BATCH)),
                row -> row.getBytes(1));
        if (!names.isEmpty()) {
            session.execute(Sql.of("DELETE")
                    .plus(expired)
                    .plus(" AND ")
                    .plus(session.syntax().in("name", names)));
        }
        return names.size();
    }
}
