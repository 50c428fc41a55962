package dev.baton.jdbc.internal.connection;

import java.sql.Connection;
import java.sql.SQLException;

/** Where connections come from: a JDBC URL or the application's data source. */
public interface ConnectionSource {

    Connection connect() throws SQLException;

    /**
     * Notes that the last connection led to a read-only server, and tells whether the next one may lead to another.
     *
     * @param failures how many connections in a row have done so
     */
    boolean skipServer(int failures);
}
