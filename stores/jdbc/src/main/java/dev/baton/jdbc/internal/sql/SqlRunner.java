package dev.baton.jdbc.internal.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Runs statements. The default methods read the results of simple queries. */
public interface SqlRunner {

    /** Makes a value of one row. */
    interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** Runs a statement, and returns how many rows it changed. */
    int execute(Sql sql) throws SQLException;

    default <T> List<T> list(Sql query, Mapper<T> mapper) throws SQLException {
        List<T> values = new ArrayList<>();
        execute(query.reading(row -> values.add(mapper.map(row))));
        return values;
    }

    /** Returns the first column of each row. NULL becomes an empty string. */
    default List<String> texts(String query, Object... parameters) throws SQLException {
        return list(Sql.of(query, parameters), row -> Objects.requireNonNullElse(row.getString(1), ""));
    }

    default String text(String query, Object... parameters) throws SQLException {
        return String.join("", texts(query, parameters));
    }

    default long number(String query, Object... parameters) throws SQLException {
        return Long.parseLong(text(query, parameters));
    }

    /** Tells whether a table exists. It may be qualified by its schema. */
    default boolean hasTable(String table) throws SQLException {
        try {
            execute(Sql.of("SELECT 1 FROM " + table + " WHERE 1 = 0").ignoringRows());
            return true;
        } catch (SQLException e) {
            if (Fault.of(e) != Fault.MISSING_TABLE) {
                throw e;
            }
            return false;
        }
    }

    /** Tells whether a statement is accepted by the server, and by any filter or proxy in front of it. */
    default boolean accepts(Sql sql) throws SQLException {
        try {
            execute(sql);
            return true;
        } catch (SQLException e) {
            if (Fault.brokeConnection(e)) {
                throw e;
            }
            return false;
        }
    }
}
