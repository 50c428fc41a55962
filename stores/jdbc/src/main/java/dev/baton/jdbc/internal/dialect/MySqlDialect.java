package dev.baton.jdbc.internal.dialect;

import dev.baton.inspect.Finding;
import dev.baton.jdbc.internal.sql.Fault;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.SqlConnection;
import dev.baton.spi.StoreContext;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB. */
final class MySqlDialect extends Dialect {
    private static final Sql START = Sql.of("START TRANSACTION");
    private static final int MAX_PREPARED_LENGTH = 600;
    private static final Map<String, String> NO_LIMITS =
            Map.of("sql_select_limit", "18446744073709551615", "sql_big_selects", "1");
    /** The session variables that Baton sets, where the server has them. */
    private static final Map<String, String> SETTINGS = Map.of(
            // One second is the shortest timeout. The last three end a client that freezes in a transaction.
            "innodb_lock_wait_timeout", "1",
            "net_read_timeout", "1",
            "net_write_timeout", "1",
            "idle_transaction_timeout", "1",
            // Each query names its index, so probing the index for every value of a list would only cost time.
            "eq_range_index_dive_limit", "1",
            // An administrator may have changed these for all users.
            "sql_safe_updates", "0",
            "completion_type", "0",
            "max_execution_time", "0",
            "max_statement_time", "0");

    /** How several statements can be sent in one round trip. */
    private enum Packing {
        /** MariaDB's {@code BEGIN NOT ATOMIC}. */
        COMPOUND,
        /** Semicolons, if the driver has {@code allowMultiQueries}. */
        SCRIPT,
        NONE
    }

    private final MySqlCatalog catalog;
    private final Packing packing;
    /** The session's usual idle timeout on MySQL. It is null on MariaDB, which has a timeout just for transactions. */
    private final @Nullable String usualWaitTimeout;
    /** Is true if the driver may move to another host whenever auto-commit is on. */
    private final boolean switchesHosts;

    private boolean waitTimeoutIsShort;

    MySqlDialect(SqlConnection connection, StoreContext context) throws SQLException {
        super(connection, "mysql", new MySqlSyntax());
        catalog = new MySqlCatalog(connection);
        // These two can cut or refuse the results of all other queries, so they come first.
        for (String name : NO_LIMITS.keySet()) {
            setUntilClose(NO_LIMITS, Map.of(name, connection.text("SELECT @@SESSION." + name + " LIMIT 1")));
        }
        Map<String, String> variables =
                catalog.variables(Sql.concat(List.copyOf(SETTINGS.keySet()), List.of("wait_timeout")));
        setUntilClose(SETTINGS, variables);
        catalog.refuseUnsafeSetUp(context.lookOnly());
        // At the default level, locks on the gaps between rows would make unrelated names wait for each other.
        connection.useReadCommitted();
        usualWaitTimeout = catalog.isMariaDb() ? null : variables.get("wait_timeout");
        connection.onClose(this::whenIdle);
        switchesHosts = catalog.url().matches("jdbc:mysql[^/]*//[^/]*,.*");
        packing = findPacking();
        if (packing == Packing.COMPOUND) {
            // The writes of a large batch seldom have the same text twice, and would push the others out of the cache.
            connection.prepareWith(text -> {
                boolean isRare = text.length() > MAX_PREPARED_LENGTH && !text.contains("SELECT");
                return connection.jdbc().prepareStatement(isRare ? "/*client prepare*/" + text : text);
            });
        }
    }

    private void setUntilClose(Map<String, String> wanted, Map<String, String> current) throws SQLException {
        List<String> names =
                wanted.keySet().stream().filter(current::containsKey).sorted().toList();
        connection.onClose(() -> set(names, current));
        set(names, wanted);
    }

    private void set(List<String> names, Map<String, String> values) throws SQLException {
        connection.execute(Sql.of(names.stream()
                .map(name -> "@@SESSION." + name + " = " + values.get(name))
                .collect(Collectors.joining(", ", "SET ", ""))));
    }

    /** A filter such as Druid's wall may refuse both forms. */
    private Packing findPacking() throws SQLException {
        List<Sql> probe = List.of(START, COMMIT);
        if (catalog.isMariaDb() && connection.accepts(compound(probe))) {
            return Packing.COMPOUND;
        }
        return connection.accepts(Sql.script(probe)) ? Packing.SCRIPT : Packing.NONE;
    }

    private static Sql compound(List<Sql> statements) {
        return Sql.of("BEGIN NOT ATOMIC ").plus(Sql.script(statements)).plus("; END");
    }

    @Override
    public String product() {
        return catalog.product();
    }

    @Override
    public String location(String schema) throws SQLException {
        return catalog.server() + ", database " + schema;
    }

    @Override
    public List<Finding> diagnose() throws SQLException {
        return catalog.diagnose();
    }

    @Override
    public SchemaSearch searchSchemas() throws SQLException {
        return catalog.searchDatabases();
    }

    @Override
    public ServerIdentity identify() throws SQLException {
        return catalog.identify(syntax());
    }

    @Override
    public void checkTables(String schema) throws SQLException {
        catalog.requireInnoDb(schema);
    }

    /** MySQL can only time out a whole session. So that timeout is short while transactions run, and usual otherwise. */
    @Override
    public List<Sql> begin() throws SQLException {
        if (switchesHosts) {
            connection.jdbc().setAutoCommit(false);
        }
        if (usualWaitTimeout == null || waitTimeoutIsShort) {
            return List.of(START);
        }
        waitTimeoutIsShort = true;
        return List.of(Sql.of("SET @@SESSION.wait_timeout = 1"), START);
    }

    @Override
    public void whenIdle() throws SQLException {
        if (waitTimeoutIsShort) {
            waitTimeoutIsShort = false;
            connection.execute(Sql.of("SET @@SESSION.wait_timeout = " + usualWaitTimeout));
        }
    }

    @Override
    public List<Sql> pack(List<Sql> statements) {
        if (packing == Packing.NONE || statements.size() == 1) {
            return statements;
        }
        return List.of(packing == Packing.COMPOUND ? compound(statements) : Sql.script(statements));
    }

    @Override
    public boolean canSkipLocked() {
        return catalog.hasSkipLocked();
    }

    /**
     * The insert checks that the bucket has not changed since this client raised it. So the two statements may commit one
     * by one, where the connection cannot pack them.
     */
    @Override
    public boolean insertIf(Sql insert, Sql condition, int bucket, long place) throws SQLException {
        Sql raiseBucket = Sql.of(
                "UPDATE baton_bucket SET last_place = ? WHERE id = ? AND last_place < ? AND " + MySqlSyntax.IS_WRITABLE,
                place,
                bucket,
                place);
        Sql insertClaim = insert.plus(" FROM baton_bucket WHERE id = ? AND last_place = ? AND ", bucket, place)
                .plus(condition);
        if (packing == Packing.NONE) {
            return connection.execute(raiseBucket) == 1 && connection.execute(insertClaim.plus(" FOR UPDATE")) == 1;
        }
        boolean[] inserted = {false};
        Sql check = Sql.of("SELECT ROW_COUNT()").reading(row -> inserted[0] = row.getInt(1) == 1);
        List<Sql> all = List.of(START, raiseBucket, insertClaim.plus(" AND ROW_COUNT() = 1"), check, COMMIT);
        try {
            connection.execute(pack(all).get(0));
        } catch (SQLException e) {
            if (!Fault.brokeConnection(e)) {
                connection.execute(Sql.of("ROLLBACK"));
            }
            throw e;
        }
        return inserted[0];
    }

    /** The subquery must not be {@code EXISTS (... FOR UPDATE)}, because MySQL 9.6 then deletes the bucket too. */
    @Override
    public boolean deleteIfLast(String claimId, int bucket, long place) throws SQLException {
        Sql delete = Sql.of(
                "DELETE FROM baton_claim WHERE id = ? AND " + MySqlSyntax.IS_WRITABLE
                        + " AND ? = (SELECT last_place FROM baton_bucket WHERE id = ? LOCK IN SHARE MODE)",
                claimId,
                place,
                bucket);
        return connection.execute(delete) == 1;
    }
}
