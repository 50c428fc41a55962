package dev.baton.jdbc.internal.dialect;

import dev.baton.inspect.Finding;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.SqlConnection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Asks PostgreSQL about itself. None of the queries needs a right that an ordinary user lacks. */
final class PostgresCatalog {
    private static final Pattern PATH_ENTRY = Pattern.compile("\"((?:[^\"]|\"\")+)\"|[^\\s,\"]+");

    private final SqlConnection connection;

    PostgresCatalog(SqlConnection connection) {
        this.connection = connection;
    }

    boolean isReadOnly() throws SQLException {
        return connection.text("SHOW transaction_read_only").equals("on");
    }

    String serverAndDatabase() throws SQLException {
        String address = connection.text("SELECT host(inet_server_addr()) || ':' || inet_server_port()");
        return (address.isEmpty() ? "a local socket" : address) + ", database "
                + connection.jdbc().getCatalog();
    }

    boolean claimsAreUnlogged() throws SQLException {
        return connection
                .text(
                        "SELECT relpersistence FROM pg_class WHERE oid = to_regclass(?)",
                        connection.qualify("baton_claim"))
                .equals("u");
    }

    /** A promotion starts a new timeline, whose number is the first part of the name of each WAL file. */
    ServerIdentity identify(String startTime) throws SQLException {
        ServerIdentity[] identity = {new ServerIdentity(startTime, startTime, "", false)};
        // Some hosted services refuse these functions. The start time is enough to notice their failovers.
        connection.accepts(Sql.of("SELECT system_identifier, pg_walfile_name(pg_current_wal_lsn()),"
                        + " pg_last_wal_receive_lsn() IS NOT NULL FROM pg_control_system()")
                .reading(row -> identity[0] = new ServerIdentity(
                        startTime,
                        startTime,
                        row.getString(1) + "-" + row.getString(2).substring(0, 8),
                        row.getBoolean(3))));
        return identity[0];
    }

    /** The application may have left any search path on a pooled connection, so only the URL counts as a request. */
    SchemaSearch searchSchemas() throws SQLException {
        String source = connection.text("SELECT source FROM pg_settings WHERE name = 'search_path'");
        String url = String.valueOf(connection.jdbc().getMetaData().getURL());
        boolean requested = source.equals("client") || url.contains("currentSchema=") || url.contains("search_path");
        List<String> current = connection.texts("SELECT unnest(current_schemas(false))");
        List<String> initial = initialPath();
        List<String> withTables = connection.texts("""
                SELECT DISTINCT nspname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
                WHERE relname IN ('baton_claim', 'baton_format') AND relkind = 'r' ORDER BY nspname""");
        List<String> path = Sql.concat(current, initial);
        List<String> forNewTables = requested && source.equals("session") ? initial : path;
        return new SchemaSearch(path, withTables, forNewTables.isEmpty() ? "public" : forNewTables.get(0), requested);
    }

    private List<String> initialPath() throws SQLException {
        String user = connection.text("SELECT current_user");
        return PATH_ENTRY
                .matcher(connection.text("SELECT reset_val FROM pg_settings WHERE name = 'search_path'"))
                .results()
                .map(entry -> entry.group(1) == null
                        ? entry.group().toLowerCase(Locale.ROOT)
                        : entry.group(1).replace("\"\"", "\""))
                .map(schema -> schema.equals("$user") ? user : schema)
                .toList();
    }

    List<Finding> diagnose() throws SQLException {
        Finding durability = Dialect.DURABLE;
        if (claimsAreUnlogged()) {
            durability =
                    Finding.ok("durability", "claims are not flushed, so a crash ends all holds and pauses grants");
        } else if (!connection.text("SHOW fsync").equals("on")) {
            durability = Finding.warning(
                    "durability",
                    "fsync is off, so a crash can lose the records of jobs and latches",
                    "Set fsync = on");
        }
        return isReadOnly()
                ? List.of(durability, Finding.error("role", "the server is read-only", "Connect to the primary"))
                : List.of(durability);
    }
}
