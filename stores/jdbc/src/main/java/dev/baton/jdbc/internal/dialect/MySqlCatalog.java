package dev.baton.jdbc.internal.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.jdbc.internal.sql.Fault;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.SqlConnection;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks MySQL or MariaDB about itself. None of the queries needs a right that an ordinary user lacks. */
final class MySqlCatalog {
    private static final Pattern REPLAY = Pattern.compile("(?i)[?&]transactionReplay(=true|=1|=?&|=?$)");
    private static final Pattern DATABASE_IN_URL = Pattern.compile("//[^/]*/([^?]+)");

    private final SqlConnection connection;
    private final String version;
    private final String product;

    /** The version in the handshake is not used, because a proxy makes up its own. */
    MySqlCatalog(SqlConnection connection) throws SQLException {
        this.connection = connection;
        version = connection.text("SELECT CONCAT(VERSION(), ' ', @@version_comment) LIMIT 1");
        Products.refuseLookalike(version);
        product = Products.require(name(), version, isMariaDb() ? "10.5" : "5.7");
    }

    boolean isMariaDb() {
        return version.contains("MariaDB");
    }

    private String name() {
        return isMariaDb() ? "MariaDB" : "MySQL";
    }

    String product() {
        return product;
    }

    boolean hasSkipLocked() {
        return Products.isAtLeast(version, isMariaDb() ? "10.6" : "8.0.1");
    }

    String server() throws SQLException {
        return name() + " at " + connection.text("SELECT CONCAT(@@hostname, ':', @@port)");
    }

    String url() throws SQLException {
        return String.valueOf(connection.jdbc().getMetaData().getURL());
    }

    /** Returns the values of those of these variables that the server has. */
    Map<String, String> variables(List<String> names) throws SQLException {
        Map<String, String> values = new HashMap<>();
        connection.execute(Sql.of("SHOW VARIABLES WHERE Variable_name IN ('" + String.join("', '", names) + "')")
                .reading(row -> values.put(row.getString(1), Objects.requireNonNullElse(row.getString(2), ""))));
        return values;
    }

    void refuseUnsafeSetUp(boolean lookOnly) throws SQLException {
        Map<String, String> cluster = variables(List.of("wsrep_on", "group_replication_single_primary_mode"));
        if ("ON".equals(cluster.get("wsrep_on"))) {
            throw severalWriters("Galera");
        }
        if ("OFF".equals(cluster.get("group_replication_single_primary_mode"))) {
            throw severalWriters("Group Replication in multi-primary mode");
        }
        if (REPLAY.matcher(url()).find()) {
            throw new StoreSetupException(
                    "The driver option transactionReplay would repeat a grant on a new connection,"
                            + " even if another client has the lock by then. Give Baton a URL or a DataSource without it.");
        }
        if (!lookOnly) {
            requireWritable();
        }
    }

    private static StoreSetupException severalWriters(String cluster) {
        return new StoreSetupException("Baton does not support " + cluster + ", because a row lock on one node does not"
                + " stop a writer on another. Keep the locks on a server with one primary, or in another store.");
    }

    /** A privileged user may write to a replica, where no other client would see its claims. */
    private void requireWritable() throws SQLException {
        if (!isWritable()) {
            throw Fault.readOnly();
        }
    }

    /** MySQL's driver may mark its connection to any host but the first as read-only. */
    private boolean isWritable() throws SQLException {
        return !connection.jdbc().isReadOnly() && connection.number("SELECT " + MySqlSyntax.IS_WRITABLE) == 1;
    }

    void requireInnoDb(String database) throws SQLException {
        List<String> others = connection.texts("""
                SELECT CONCAT(table_name, ' uses ', engine) FROM information_schema.tables WHERE table_schema = ?
                AND table_name IN ('baton_claim', 'baton_bucket', 'baton_cell') AND engine <> 'InnoDB'""", database);
        if (!others.isEmpty()) {
            throw new StoreSetupException("Baton needs the row locks and transactions of InnoDB, but " + others.get(0)
                    + ". Convert Baton's tables with ALTER TABLE ... ENGINE = InnoDB.");
        }
    }

    /** The servers of one replication topology all have different ids. */
    ServerIdentity identify(Syntax syntax) throws SQLException {
        String probe = connection.text("SELECT " + syntax.serverProbe());
        requireWritable();
        Map<String, String> values = variables(List.of("server_id", "server_uuid", "gtid_slave_pos"));
        boolean wasReplica = isMariaDb()
                ? !values.getOrDefault("gtid_slave_pos", "").isEmpty()
                : Pattern.compile(",\\s*")
                        .splitAsStream(connection.text("SELECT @@GLOBAL.gtid_executed"))
                        .anyMatch(set -> !set.isEmpty() && !set.startsWith(values.getOrDefault("server_uuid", "")));
        return new ServerIdentity(probe, probe + "s" + startTime(), values.getOrDefault("server_id", ""), wasReplica);
    }

    /** The uptime is in whole seconds, so the result is exact only if the clock stays within one second. */
    private long startTime() throws SQLException {
        for (int attempt = 0; attempt < 10; attempt++) {
            long now = connection.number("SELECT UNIX_TIMESTAMP()");
            List<Long> uptime = connection.list(Sql.of("SHOW GLOBAL STATUS LIKE 'Uptime'"), row -> row.getLong(2));
            if (now == connection.number("SELECT UNIX_TIMESTAMP()")) {
                return now - uptime.get(0);
            }
        }
        throw new SQLException("The server answers too slowly to tell when it started.");
    }

    /** The application may have left a pooled connection in another database than the one that its URL names. */
    SchemaSearch searchDatabases() throws SQLException {
        String current = connection.text("SELECT DATABASE()");
        Matcher inUrl = DATABASE_IN_URL.matcher(url());
        String initial = inUrl.find() ? URLDecoder.decode(inUrl.group(1), UTF_8) : current;
        List<String> withTables = connection.texts("""
                SELECT DISTINCT table_schema FROM information_schema.tables
                WHERE table_schema IN (?, ?) AND table_name IN ('baton_claim', 'baton_format')""", current, initial);
        return new SchemaSearch(
                List.of(current, initial), withTables, initial.equalsIgnoreCase(current) ? current : initial, true);
    }

    List<Finding> diagnose() throws SQLException {
        return isWritable()
                ? List.of(durability())
                : List.of(durability(), Finding.error("role", "the server is read-only", "Connect to the primary"));
    }

    private Finding durability() throws SQLException {
        long flush = connection.number("SELECT @@GLOBAL.innodb_flush_log_at_trx_commit");
        if (flush == 0 || flush == 2) {
            return notDurable("innodb_flush_log_at_trx_commit", flush);
        }
        // Recovery rolls back whatever the binary log lacks.
        long sync = connection.number("SELECT IF(@@GLOBAL.log_bin, @@GLOBAL.sync_binlog, 1)");
        return sync == 1 ? Dialect.DURABLE : notDurable("sync_binlog", sync);
    }

    private static Finding notDurable(String setting, long value) {
        return Finding.warning(
                "durability",
                setting + " is " + value + ", so a crash can lose the latest records of jobs and latches",
                "Set " + setting + " = 1");
    }
}
