package dev.baton.spring.internal.database;

import dev.baton.support.Names;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out once for each database whether it has advisory locks, and warns once if it has none. */
public final class AdvisorySupport {
    private static final Logger LOG = LoggerFactory.getLogger(AdvisorySupport.class);

    static final String GALERA = "a Galera node does not share its advisory locks with the others";

    /** Whether a database has advisory locks, and if it needs them but has none, why. */
    private record Verdict(boolean supported, @Nullable String problem) {
        static final Verdict SUPPORTED = new Verdict(true, null);
        static final Verdict NOT_NEEDED = new Verdict(false, null);

        static Verdict missing(String problem) {
            return new Verdict(false, problem);
        }
    }

    private final Map<String, Verdict> byUrl = new ConcurrentHashMap<>();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    final String namespace;

    private final Duration defaultWait;

    public AdvisorySupport(String namespace, Duration defaultWait) {
        this.namespace = namespace;
        this.defaultWait = defaultWait;
    }

    /** A method that does not wait for its lock must still not fail because an earlier commit is a moment late. */
    long waitNanos(Duration methodsWait) {
        return Math.max(TimeUnit.NANOSECONDS.convert(methodsWait), TimeUnit.NANOSECONDS.convert(defaultWait));
    }

    static String lacking(String product) {
        return product + " has no advisory locks that Baton can use";
    }

    /**
     * Returns the locks of the connection's transaction, or null if its database has none.
     *
     * @param reliedOn whether nothing else protects the transaction, so that the lack deserves a warning
     */
    public @Nullable AdvisoryLocks open(Connection connection, boolean reliedOn) throws SQLException {
        Database database = Database.of(connection);
        // PostgreSQL keeps the locks of its databases apart. MySQL has one set for the whole server.
        String catalog = database == Database.POSTGRESQL ? "" : Objects.toString(connection.getCatalog(), "");
        AdvisorySql sql = AdvisorySql.of(database, namespace, catalog);
        String url = String.valueOf(connection.getMetaData().getURL());
        Verdict verdict = byUrl.get(url);
        if (verdict == null) {
            verdict = probe(connection, sql);
            byUrl.put(url, verdict);
        }
        if (reliedOn && verdict.problem() != null) {
            warn(verdict.problem());
        }
        return verdict.supported() ? new AdvisoryLocks(connection, sql, this) : null;
    }

    private static Verdict probe(Connection connection, AdvisorySql sql) throws SQLException {
        // SQLite needs no lock: a transaction cannot write if another has committed since its first read.
        if (sql.database() == Database.SQLITE) {
            return Verdict.NOT_NEEDED;
        }
        String product = Names.escape(connection.getMetaData().getDatabaseProductName());
        if (sql.database() == Database.OTHER) {
            return Verdict.missing(lacking(product));
        }
        try {
            if (sql.database() == Database.POSTGRESQL) {
                probePostgres(connection, sql);
                return Verdict.SUPPORTED;
            }
            return probeMySql(connection, sql) ? Verdict.SUPPORTED : Verdict.missing(GALERA);
        } catch (SQLException failure) {
            // These states say that the statement is unknown or forbidden. A SQL firewall gives no state.
            if (!Objects.toString(failure.getSQLState(), "42").matches("(42|0A).*")) {
                throw failure;
            }
            return Verdict.missing(
                    product + " refuses advisory locks (" + Names.escape(String.valueOf(failure.getMessage())) + ")");
        }
    }

    /** A failed statement would abort the application's transaction, and any statement would take its snapshot. */
    private static void probePostgres(Connection connection, AdvisorySql sql) throws SQLException {
        boolean inTransaction = !connection.getAutoCommit();
        Savepoint savepoint =
                inTransaction && !Database.isUnusedOnPostgres(connection) ? connection.setSavepoint() : null;
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql.tryLock(List.of(UUID.randomUUID().toString())));
        } finally {
            if (savepoint != null) {
                connection.rollback(savepoint);
            } else if (inTransaction) {
                connection.rollback();
            }
        }
    }

    private static boolean probeMySql(Connection connection, AdvisorySql sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            try (ResultSet galera = statement.executeQuery(AdvisorySql.IS_GALERA)) {
                if (galera.next() && "ON".equals(galera.getString(2))) {
                    return false;
                }
            }
            List<String> unused = List.of(UUID.randomUUID().toString());
            statement.execute(sql.tryLock(unused));
            statement.execute(sql.release(unused));
            return true;
        }
    }

    void warn(String reason) {
        if (warned.add(reason)) {
            LOG.warn(
                    "Baton cannot stop a holder that freezes just before its commit from overwriting its successor's"
                            + " work, because {}. Use @WithLock(fenced = true) or a version column. To accept the risk,"
                            + " set @WithLock(databaseLock = false)",
                    reason);
        }
    }
}
