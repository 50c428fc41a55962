package dev.baton.testservers.sql;

import dev.baton.testkit.servers.Server;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A database server on its default durability settings, with one empty database and a user that has every right.
 * {@link #uri()} is a JDBC URL with that user's credentials. The driver is the caller's to provide.
 */
public abstract class SqlServer extends Server {
    public static final String DATABASE = "baton";
    public static final String USER = "baton";
    public static final String PASSWORD = "baton-secret";

    SqlServer(String name) {
        super(name);
    }

    @Override
    public String uri() {
        return uri(DATABASE, USER, PASSWORD);
    }

    /** Returns the JDBC URL for another database or user, which the caller creates. */
    public abstract String uri(String database, String user, String password);

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(uri());
    }

    /** Runs statements, each in a transaction of its own. */
    public void execute(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("A statement failed on " + this, e);
        }
    }

    /** Returns one column of the first row of a query, or an empty string if there is no row. */
    final String query(String sql, int column) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return rows.next() ? String.valueOf(rows.getString(column)) : "";
        } catch (SQLException e) {
            throw new IllegalStateException("A query failed on " + this, e);
        }
    }

    final String url(String driver, String database, String user, String password) {
        return "jdbc:" + driver + "://" + address() + "/" + database + "?user=" + user + "&password=" + password;
    }
}
