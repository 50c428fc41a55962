package dev.baton.jdbc;

import dev.baton.Hold;
import dev.baton.StaleTokenException;
import dev.baton.StoreSetupException;
import dev.baton.jdbc.internal.fence.FencePruner;
import dev.baton.jdbc.internal.fence.FenceTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.sql.DataSource;

/**
 * Stops a holder from writing to a SQL database once a later holder has been there, however long it was frozen. The hold
 * may come from any store.
 *
 * <pre>{@code
 * try (Hold hold = lock.acquire(wait)) {
 *     connection.setAutoCommit(false);
 *     JdbcFence.check(connection, hold);
 *     // read and write
 *     connection.commit();
 * }
 * }</pre>
 *
 * <p>The table {@code baton_fence} keeps the greatest token of each name. Tokens of different stores or namespaces cannot
 * be compared. If you move the locks to another one, empty the table while nobody holds a lock.
 */
public final class JdbcFence {
    private JdbcFence() {}

    /**
     * Creates the fence's table unless it exists, and keeps it small from then on. Call this once at start-up, also if a
     * migration has created the table from {@code dev/baton/jdbc/fence-DATABASE.sql} in this jar. Any number of processes
     * may call it at once.
     *
     * <p>As this process passes the fence, a background thread now and then borrows a connection from {@code dataSource},
     * and deletes the rows of all but the 10,000 names with the greatest tokens.
     */
    public static void createTable(DataSource dataSource) throws SQLException {
        FencePruner.manage(dataSource);
    }

    /**
     * Records the hold's tokens in the connection's transaction. Call it before the transaction reads anything. A later
     * holder's check then waits until this transaction ends, so the two transactions never overlap.
     *
     * @throws StaleTokenException if a later holder of any of the hold's names has passed the fence; roll back
     * @throws SQLException with the state 40001, such as a {@link SQLTransactionRollbackException}, if the transaction
     *     reads from a snapshot that misses an earlier holder's commit; roll back and try again
     * @throws IllegalArgumentException if the hold is shared, or the connection is in auto-commit mode
     * @throws StoreSetupException if the table is missing, or the database is not supported
     */
    public static void check(Connection connection, Hold hold) throws SQLException {
        if (!hold.isExclusive()) {
            throw new IllegalArgumentException(
                    "A fence needs an exclusive hold: holders of a read lock or of permits would refuse each other");
        }
        if (connection.getAutoCommit()) {
            throw new IllegalArgumentException("A fence protects only the transaction that it is part of, and this "
                    + "connection is in auto-commit mode: start a transaction first");
        }
        FenceTable table = new FenceTable(connection);
        // Everybody locks the rows in the same order, so checks of several names cannot deadlock.
        SortedMap<String, Long> tokens = new TreeMap<>(hold.tokens());
        table.requireCurrentSnapshot(tokens.keySet());
        for (Map.Entry<String, Long> entry : tokens.entrySet()) {
            long seen = table.raise(entry.getKey(), entry.getValue());
            // A successor's row may have been pruned. A hold that is still valid has had no successor.
            if (!hold.isValid()) {
                seen = Math.max(seen, table.greatestPrunedToken());
            }
            if (seen > entry.getValue()) {
                throw new StaleTokenException(entry.getKey(), entry.getValue(), seen);
            }
        }
        FencePruner.countChecks(tokens.size());
    }
}
