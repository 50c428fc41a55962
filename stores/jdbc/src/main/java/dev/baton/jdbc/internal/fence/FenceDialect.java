package dev.baton.jdbc.internal.fence;

import dev.baton.StoreSetupException;
import dev.baton.support.Names;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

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
}
