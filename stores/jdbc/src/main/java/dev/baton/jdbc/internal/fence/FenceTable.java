package dev.baton.jdbc.internal.fence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.StoreSetupException;
import dev.baton.jdbc.internal.schema.Tables;
import dev.baton.jdbc.internal.sql.Fault;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.SqlRunner;
import dev.baton.support.Names;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;

/**
 * The statements on {@code baton_fence}, through one connection. They use only syntax that SQL firewalls, such as
 * Druid's wall filter, let through.
 */
public final class FenceTable {
    /** The name of the row that has the greatest token that was ever pruned. This byte never occurs in UTF-8. */
    private static final byte[] PRUNED = {(byte) 0xff};

    private static final String INSERT = "INSERT INTO baton_fence (name, token) VALUES (?, ?)";
    private static final String READ = "SELECT token FROM baton_fence WHERE name = ?";
    private static final String LOCK = READ + " FOR UPDATE";
    private static final String RAISE = INSERT + " ON CONFLICT (name) DO UPDATE SET token = CASE"
            + " WHEN excluded.token > baton_fence.token THEN excluded.token ELSE baton_fence.token END RETURNING token";
    private static final String RAISE_MYSQL = INSERT + " ON DUPLICATE KEY UPDATE token = GREATEST(token, ?)";
    private static final String RAISE_H2 = "MERGE INTO baton_fence"
            + " USING (SELECT CAST(? AS VARBINARY) AS name, CAST(? AS BIGINT) AS token) offered"
            + " ON baton_fence.name = offered.name"
            + " WHEN MATCHED THEN UPDATE SET token = GREATEST(baton_fence.token, offered.token)"
            + " WHEN NOT MATCHED THEN INSERT (name, token) VALUES (offered.name, offered.token)";

    /** MySQL's update count for an upsert that changed an existing row. */
    private static final int MYSQL_ROW_CHANGED = 2;

    private static final int MYSQL_TRANSACTION_IN_PROGRESS = 1568;
    private static final int CREATE_ATTEMPTS = 5;
    private static final int DELETE_BATCH = 1000;

    private final Connection connection;
    private final FenceDialect dialect;
    private final SqlRunner runner = this::execute;

    public FenceTable(Connection connection) throws SQLException {
        this.connection = connection;
        this.dialect = FenceDialect.of(connection);
    }

    /** Looks first, for a user who may not create tables. Tries again, because a process can lose a race to create. */
    void create() throws SQLException {
        for (int attempt = 1; !runner.hasTable("baton_fence"); attempt++) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(
                        Tables.statementsOf(Tables.read(dialect.script)).get(0));
                return;
            } catch (SQLException failure) {
                if (attempt == CREATE_ATTEMPTS) {
                    throw failure;
                }
            }
        }
    }

    /**
     * Fails if the transaction's snapshot misses the commit of an earlier holder. A plain read and a locking read of the
     * name's row differ exactly then. Only MySQL and MariaDB need this: the others refuse to update such a row.
     */
    public void requireCurrentSnapshot(Collection<String> names) throws SQLException {
        if (!mayHaveSnapshot()) {
            return;
        }
        // All rows are locked first, because the first plain read may be what takes the snapshot.
        List<Long> latest = new ArrayList<>();
        for (String name : names) {
            latest.add(raise(name, 0));
        }
        int index = 0;
        for (String name : names) {
            if (!query(READ, (Object) name.getBytes(UTF_8)).equals(OptionalLong.of(latest.get(index++)))) {
                throw new SQLTransactionRollbackException(
                        "This transaction reads from a stale snapshot, taken before an earlier holder of "
                                + Names.quote(name) + " committed. Roll back, and take the lock before the first read",
                        "40001");
            }
        }
    }

    private boolean mayHaveSnapshot() throws SQLException {
        if (dialect == FenceDialect.MARIADB) {
            return query("SELECT @@in_transaction").orElseThrow() != 0;
        }
        if (dialect == FenceDialect.MYSQL) {
            // MySQL has no such variable, but refuses this statement once the transaction has used a table.
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET @@transaction_read_only = @@transaction_read_only");
            } catch (SQLException failure) {
                if (failure.getErrorCode() == MYSQL_TRANSACTION_IN_PROGRESS) {
                    return true;
                }
                throw failure;
            }
        }
        return false;
    }

    /** Locks the name's row, and returns the greatest token that it has seen, this one included. */
    public long raise(String name, long token) throws SQLException {
        try {
            return raise(name.getBytes(UTF_8), token);
        } catch (SQLException failure) {
            if (Fault.of(failure) == Fault.MISSING_TABLE) {
                throw new StoreSetupException(
                        "The table baton_fence is missing. Call JdbcFence.createTable at start-up, or run "
                                + dialect.script + " from the baton-jdbc jar",
                        failure);
            }
            throw failure;
        }
    }

    /** Uses an upsert, because a plain read could come from an old snapshot. */
    public long greatestPrunedToken() throws SQLException {
        return raise(PRUNED, 0);
    }

    private long raise(byte[] name, long token) throws SQLException {
        return switch (dialect) {
            case POSTGRESQL, SQLITE -> query(RAISE, name, token).orElseThrow();
            case MYSQL, MARIADB -> update(RAISE_MYSQL, name, token, token) == MYSQL_ROW_CHANGED ? token : lock(name);
            case H2 -> {
                try {
                    update(RAISE_H2, name, token);
                } catch (SQLIntegrityConstraintViolationException lostRaceToInsert) {
                    update(RAISE_H2, name, token);
                }
                yield lock(name);
            }
        };
    }

    private long lock(byte[] name) throws SQLException {
        return query(LOCK, (Object) name).orElseThrow();
    }

    /** Returns the greatest token that is not among the {@code kept} greatest, if there are more rows than that. */
    OptionalLong greatestTokenBeyond(int kept) throws SQLException {
        return query(
                "SELECT token FROM baton_fence WHERE name <> ? ORDER BY token DESC LIMIT 1 OFFSET " + kept,
                (Object) PRUNED);
    }

    /** Deletes each row in a transaction of its own, so that it can never deadlock with a holder. */
    void deleteUpTo(long token) throws SQLException {
        raise(PRUNED, token);
        List<byte[]> names = namesUpTo(token, new byte[0]);
        while (!names.isEmpty()) {
            for (byte[] name : names) {
                update("DELETE FROM baton_fence WHERE name = ? AND token <= ?", name, token);
            }
            names = namesUpTo(token, names.get(names.size() - 1));
        }
    }

    private List<byte[]> namesUpTo(long token, byte[] after) throws SQLException {
        String sql = "SELECT name FROM baton_fence WHERE name > ? AND name <> ? AND token <= ? ORDER BY name LIMIT ";
        return runner.list(Sql.of(sql + DELETE_BATCH, after, PRUNED, token), row -> row.getBytes(1));
    }

    private OptionalLong query(String sql, Object... values) throws SQLException {
        List<Long> rows = runner.list(Sql.of(sql, values), row -> row.getLong(1));
        return rows.isEmpty() ? OptionalLong.empty() : OptionalLong.of(rows.get(0));
    }

    private int update(String sql, Object... values) throws SQLException {
        return execute(Sql.of(sql, values));
    }

    private int execute(Sql sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
            return sql.execute(statement);
        }
    }
}
