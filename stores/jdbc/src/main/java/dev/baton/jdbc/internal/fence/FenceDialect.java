package dev.baton.jdbc.internal.fence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.StoreSetupException;
import dev.baton.support.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Objects;

/** The databases that the fence works on. */
enum FenceDialect {
    POSTGRESQL("postgresql"),
    MYSQL("mysql"),
    MARIADB("mysql"),
    H2("h2"),
    SQLITE("sqlite");

    /** The path of the table's definition in the jar. */
    final String script;

    FenceDialect(String id) {
        this.script = "dev/baton/jdbc/fence-" + id + ".sql";
    }

    static FenceDialect of(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        String product = database.getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> database.getDatabaseProductVersion().contains("MariaDB") ? MARIADB : MYSQL;
            case "H2" -> H2;
            case "SQLite" -> SQLITE;
            default ->
                throw new StoreSetupException("The fence does not support " + Names.escape(product)
                        + ", only PostgreSQL, MySQL, MariaDB, H2 and SQLite");
        };
    }

    /** Leaves out the script's comments, which SQL firewalls refuse. */
    String createTable() {
        try (InputStream in = Objects.requireNonNull(FenceDialect.class.getResourceAsStream("/" + script))) {
            return new String(in.readAllBytes(), UTF_8).replaceAll("--.*|;", "").strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isMissingTable(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        return switch (this) {
            case POSTGRESQL -> state.equals("42P01");
            case MYSQL, MARIADB, H2 -> state.matches("42S0[234]");
            case SQLITE -> String.valueOf(failure.getMessage()).contains("no such table");
        };
    }
}
