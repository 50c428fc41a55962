package dev.baton.jdbc.internal.connection;

import dev.baton.StoreSetupException;
import dev.baton.jdbc.internal.dialect.Dialect;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.SqlConnection;
import dev.baton.jdbc.internal.sql.SqlRunner;
import dev.baton.spi.StoreContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * Runs statements and transactions on one connection. The connection is in auto-commit mode and transactions are written
 * in SQL, so that beginning and committing cost no round trips of their own.
 */
public final class Session implements SqlRunner, AutoCloseable {
    private final SqlConnection connection;
    private final Dialect dialect;
    private boolean inTransaction;
    private boolean committing;
    private boolean retired;

    private Session(SqlConnection connection, Dialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    /** Takes a connection over. If it cannot be used, it is closed. */
    public static Session open(Connection jdbc, StoreContext context) throws SQLException {
        SqlConnection connection = new SqlConnection(jdbc);
        try {
            Dialect dialect = Dialect.open(connection, context);
            connection.setTimeout(context.requestTimeout());
            return new Session(connection, dialect);
        } catch (Throwable e) {
            if (e instanceof StoreSetupException) {
                connection.close();
            } else {
                connection.discard();
            }
            throw e;
        }
    }

    public SqlConnection connection() {
        return connection;
    }

    public Dialect dialect() {
        return dialect;
    }

    public Syntax syntax() {
        return dialect.syntax();
    }

    /** Returns the database's time, in microseconds since 1970. */
    public long now() throws SQLException {
        return number("SELECT " + syntax().clock());
    }

    @Override
    public int execute(Sql statement) throws SQLException {
        return send(List.of(statement));
    }

    /** Runs statements in order, stops at the first that fails, and returns the last update count. */
    public int send(List<Sql> statements) throws SQLException {
        int changed = 0;
        for (Sql sql : dialect.pack(inTransaction ? statements : dialect.standalone(statements))) {
            changed = connection.execute(sql);
        }
        return changed;
    }

    /** Starts a transaction with these statements. */
    public void begin(List<Sql> statements) throws SQLException {
        List<Sql> opening = dialect.begin();
        inTransaction = true;
        send(Sql.concat(opening, statements));
    }

    /** Ends the transaction with these statements. */
    public void commit(List<Sql> statements, boolean durable) throws SQLException {
        committing = true;
        send(Sql.concat(statements, dialect.commit(durable)));
        leaveTransaction();
    }

    /** Ends the transaction, if there is one, and tells whether the connection can still be used. */
    boolean rollBack() {
        try {
            if (inTransaction) {
                connection.execute(Sql.of("ROLLBACK"));
                leaveTransaction();
            }
            return true;
        } catch (SQLException e) {
            // SQLite objects if it was BEGIN itself that failed.
            inTransaction = !String.valueOf(e.getMessage()).contains("no transaction is active");
            return !inTransaction;
        }
    }

    /** A dialect may have turned auto-commit off for the transaction. */
    private void leaveTransaction() throws SQLException {
        if (!connection.jdbc().getAutoCommit()) {
            connection.jdbc().setAutoCommit(true);
        }
        inTransaction = false;
        committing = false;
    }

    /** Tells whether a transaction that just failed may have been committed nevertheless. */
    boolean mayHaveCommitted() {
        return committing;
    }

    /** Asks for the session to be replaced after the current work. */
    public void retire() {
        retired = true;
    }

    boolean isRetired() {
        return retired;
    }

    @Override
    public void close() {
        if (rollBack()) {
            connection.close();
        } else {
            connection.discard();
        }
    }
}
