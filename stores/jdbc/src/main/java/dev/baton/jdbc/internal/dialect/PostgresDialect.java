package dev.baton.jdbc.internal.dialect;

import dev.baton.inspect.Finding;
import dev.baton.jdbc.internal.sql.Fault;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.SqlConnection;
import dev.baton.spi.StoreContext;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;

/** PostgreSQL. Every setting is local to a transaction, so that a transaction pooler may sit in between. */
final class PostgresDialect extends Dialect {
    private static final Sql BEGIN = Sql.of("BEGIN ISOLATION LEVEL READ COMMITTED");
    /**
     * Claims come and go much faster than statistics are gathered. Without these settings, a plan that was made for an
     * empty table would go on to scan a large one. Plain index scans also mark dead entries, and bitmap scans do not.
     */
    private static final String INDEX_PLANS = "set_config('enable_seqscan', 'off', true),"
            + " set_config('enable_bitmapscan', 'off', true), set_config('enable_sort', 'off', true),"
            + " set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)";
    /** A database or a role that normally waits for no disk, or for no standby, must not make Baton do the same. */
    private static final String FLUSH = "set_config('synchronous_commit',"
            + " CASE WHEN current_setting('synchronous_commit') IN ('off', 'local') THEN 'on'"
            + " ELSE current_setting('synchronous_commit') END, true)";

    private static final String NO_FLUSH = "set_config('synchronous_commit', 'off', true)";

    /** The search for a frozen client is costly. If all in a long queue searched at each timeout, it would never clear. */
    private static final int TIMEOUTS_PER_SEARCH = 8;

    private final String product;
    /** Is true if a filter, such as Druid's wall, lets only single and ordinary statements pass. */
    private final boolean filtered;
    /** Is true if a pooler may run each transaction on another server connection. */
    private final boolean pooled;

    private final boolean hasAdvisoryLocks;
    private final Sql settings;
    private final PostgresCatalog catalog;
    private boolean claimsAreLogged = true;
    private int lockTimeouts;

    PostgresDialect(SqlConnection connection, StoreContext context) throws SQLException {
        super(connection, "postgresql", new PostgresSyntax());
        catalog = new PostgresCatalog(connection);
        String version = connection.text("SELECT version()");
        Products.refuseLookalike(version);
        product = Products.require("PostgreSQL", version, "12");
        if (!context.lookOnly() && catalog.isReadOnly()) {
            throw Fault.readOnly();
        }
        // A pooler makes up the process id that it gives to the driver.
        pooled = connection.number("SELECT pg_backend_pid()")
                != connection.jdbc().unwrap(PGConnection.class).getBackendPID();
        if (pooled) {
            connection.prepareWith(text -> {
                // A named statement would stay behind on a server connection that goes to another client.
                PreparedStatement statement = connection.jdbc().prepareStatement(text);
                statement.unwrap(PGStatement.class).setPrepareThreshold(0);
                return statement;
            });
        }
        filtered = !connection.accepts(BEGIN.plus("; COMMIT"));
        hasAdvisoryLocks = !filtered
                && connection.accepts(
                        Sql.of("SELECT pg_try_advisory_xact_lock(0, 0)").ignoringRows());
        // The idle timeout ends a client that freezes in a transaction. The lock timeout replaces statement timeouts.
        settings = Sql.of("SELECT set_config('idle_in_transaction_session_timeout', '"
                        + Math.min(1000, context.lease().toMillis() / 2) + "', true), set_config('lock_timeout', '"
                        + lockWaitMillis(context) + "', true), set_config('statement_timeout', '0', true), "
                        + INDEX_PLANS)
                .ignoringRows();
    }

    @Override
    public String product() {
        return product;
    }

    @Override
    public String location(String schema) throws SQLException {
        return "PostgreSQL at " + catalog.serverAndDatabase() + ", schema " + schema;
    }

    @Override
    public List<Finding> diagnose() throws SQLException {
        String obstacle = pooled ? "a pooler" : "a SQL filter";
        return Sql.concat(
                catalog.diagnose(),
                List.of(Finding.ok(
                        "wake-up",
                        canListen() ? "by LISTEN and NOTIFY" : "by polling, because " + obstacle + " is in between")));
    }

    @Override
    public SchemaSearch searchSchemas() throws SQLException {
        return catalog.searchSchemas();
    }

    @Override
    public ServerIdentity identify() throws SQLException {
        claimsAreLogged = !catalog.claimsAreUnlogged();
        return catalog.identify(connection.text("SELECT " + syntax().serverProbe()));
    }

    /** The key is the word "baton" in ASCII. */
    @Override
    public List<Sql> lockForCreation() {
        return List.of(Sql.of("SELECT pg_advisory_xact_lock(422541815662)").ignoringRows());
    }

    /** Druid's wall filter knows neither unlogged tables nor partial indexes. Both only add speed. */
    @Override
    public String prepareCreation(String script) {
        return filtered ? script.replace("UNLOGGED ", "").replace(" WHERE news_for <> '-'", "") : script;
    }

    @Override
    public List<Sql> begin() throws SQLException {
        if (filtered) {
            connection.jdbc().setAutoCommit(false); // The driver then sends BEGIN by itself.
        }
        return List.of(filtered ? Sql.of("SET TRANSACTION ISOLATION LEVEL READ COMMITTED") : BEGIN, settings);
    }

    @Override
    public List<Sql> commit(boolean durable) {
        return List.of(Sql.of("SELECT " + (durable ? FLUSH : NO_FLUSH)).ignoringRows(), COMMIT);
    }

    /** Statements that are sent together share one implicit transaction, and so share its settings. */
    @Override
    public List<Sql> standalone(List<Sql> statements) {
        return filtered ? statements : Sql.concat(List.of(settings), statements);
    }

    @Override
    public List<Sql> pack(List<Sql> statements) {
        return filtered ? statements : List.of(Sql.script(statements));
    }

    /** PostgreSQL empties an unlogged table in a crash and in a failover. The marker goes with the claims. */
    @Override
    public boolean flushesClaims() {
        return claimsAreLogged;
    }

    /** PostgreSQL wakes all who wait for a row each time that it is updated. An advisory lock wakes only the next. */
    @Override
    public List<Sql> queueForBuckets(Collection<Integer> buckets) {
        Sql lock = Sql.of("SELECT pg_advisory_xact_lock(tableoid::int, id) FROM baton_bucket WHERE ");
        return hasAdvisoryLocks ? List.of(lock.plus(syntax().in("id", buckets)).ignoringRows()) : List.of();
    }

    @Override
    public boolean canSkipLocked() {
        return true;
    }

    /** The idle timeout does not cover a client that froze halfway through a request or a reply. */
    @Override
    public void evictFrozenClients() throws SQLException {
        if (++lockTimeouts % TIMEOUTS_PER_SEARCH != 0) {
            return;
        }
        String buckets = connection.qualify("baton_bucket");
        connection.texts("""
                SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE datname = ? AND usename = session_user AND state = 'active'
                  AND wait_event_type = 'Client' AND query_start < clock_timestamp() - interval '500 ms'
                  AND pid IN (SELECT pid FROM pg_locks WHERE relation = to_regclass(?) AND mode = 'RowShareLock'
                              OR locktype = 'advisory' AND classid = to_regclass(?) AND objsubid = 2)""", connection.jdbc().getCatalog(), buckets, buckets);
    }

    /** The statement has one snapshot. If the bucket changes after it, the comparison with the subquery fails. */
    @Override
    public boolean insertIf(Sql insert, Sql condition, int bucket, long place) throws SQLException {
        Sql raiseBucket = Sql.of("""
                WITH raised AS (UPDATE baton_bucket SET last_place = ? WHERE id = ? AND last_place < ?
                  AND last_place = (SELECT last_place FROM baton_bucket WHERE id = ?) RETURNING id)
                """, place, bucket, place, bucket);
        return changesOneRow(
                raiseBucket.plus(insert).plus(" FROM raised WHERE ").plus(condition), claimsAreLogged);
    }

    /** A row lock checks its condition again on the newest version of the row. */
    @Override
    public boolean deleteIfLast(String claimId, int bucket, long place) throws SQLException {
        return changesOneRow(Sql.of("""
                DELETE FROM baton_claim WHERE id = ?
                AND EXISTS (SELECT 1 FROM baton_bucket WHERE id = ? AND last_place = ? FOR UPDATE SKIP LOCKED)""", claimId, bucket, place), false);
    }

    private boolean changesOneRow(Sql change, boolean durable) throws SQLException {
        Sql allSettings = settings.plus(", " + (durable ? FLUSH : NO_FLUSH));
        return !filtered && connection.execute(Sql.script(List.of(allSettings, change))) == 1;
    }

    @Override
    public List<Sql> notify(List<String> channels, List<String> payloads) {
        return List.of(Sql.of(
                        "SELECT pg_notify(channel, payload) FROM unnest(?, ?) AS news (channel, payload)",
                        PostgresSyntax.array(channels),
                        PostgresSyntax.array(payloads))
                .ignoringRows());
    }

    @Override
    public boolean canListen() {
        return !pooled && !filtered;
    }
}
