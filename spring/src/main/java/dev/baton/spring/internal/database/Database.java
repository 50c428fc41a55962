package dev.baton.spring.internal.database;

import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_READ_UNCOMMITTED;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** The kinds of database whose transactions Baton can reason about. */
public enum Database {
    POSTGRESQL,
    MYSQL,
    MARIADB,
    SQLITE,
    OTHER;

    private static final int MYSQL_TRANSACTION_IN_PROGRESS = 1568;

    /** Drivers answer this without a round trip. */
    static Database of(Connection connection) throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        return named(about.getDatabaseProductName(), about.getDatabaseProductVersion());
    }

    static Database named(String product, String version) {
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> version.contains("MariaDB") ? MARIADB : MYSQL;
            case "SQLite" -> SQLITE;
            default -> OTHER;
        };
    }

    /** Tells whether the connection's next read could miss a commit that has already happened. */
    public static boolean mayReadOldSnapshot(Connection connection) throws SQLException {
        if (connection.getAutoCommit()) {
            return false;
        }
        int isolation = connection.getTransactionIsolation();
        if (isolation == TRANSACTION_READ_COMMITTED || isolation == TRANSACTION_READ_UNCOMMITTED) {
            return false;
        }
        // InnoDB takes its snapshot at the first read. At SERIALIZABLE it has none, because each read locks its rows.
        return switch (of(connection)) {
            case POSTGRESQL -> !isUnusedOnPostgres(connection);
            case MARIADB -> isolation == TRANSACTION_REPEATABLE_READ && isUsedOnMariaDb(connection);
            case MYSQL -> isolation == TRANSACTION_REPEATABLE_READ && isUsedOnMySql(connection);
            // SQLite lets no transaction write after another's commit has outdated its snapshot.
            case SQLITE -> false;
            case OTHER -> true;
        };
    }

    /** The driver sends BEGIN together with the first statement, so until then the session is idle. */
    static boolean isUnusedOnPostgres(Connection connection) throws SQLException {
        return Libraries.PGJDBC
                && connection.isWrapperFor(BaseConnection.class)
                && connection.unwrap(BaseConnection.class).getTransactionState() == TransactionState.IDLE;
    }

    private static boolean isUsedOnMariaDb(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT @@in_transaction")) {
            return !row.next() || row.getInt(1) != 0;
        }
    }

    /**
     * Changes nothing, but MySQL refuses it once the transaction has used a table. Druid's wall filter forbids the plainer
     * SET TRANSACTION.
     */
    private static boolean isUsedOnMySql(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET @@transaction_read_only = @@transaction_read_only");
            return false;
        } catch (SQLException failure) {
            if (failure.getErrorCode() == MYSQL_TRANSACTION_IN_PROGRESS) {
                return true;
            }
            throw failure;
        }
    }
}
