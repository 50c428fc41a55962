package dev.baton.spring.internal.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The names that one transaction has locked in its own database, with the database's advisory locks.
 *
 * <p>A holder can freeze between its last check and its commit. Its transaction locked the name before that check, and so
 * before any successor had the hold. The successor's transaction locks the name before its first read, and therefore
 * waits until the frozen transaction has ended. Without a frozen holder, nobody ever waits here.
 */
public final class AdvisoryLocks {
    private static final Logger LOG = LoggerFactory.getLogger(AdvisoryLocks.class);
    static final Duration POLL_INTERVAL = Duration.ofMillis(25);

    private final Connection connection;
    private final Connection session;
    private final AdvisorySql sql;
    private final AdvisorySupport support;
    private final List<String> locked = new ArrayList<>();
    private boolean hasSnapshot;

    AdvisoryLocks(Connection connection, AdvisorySql sql, AdvisorySupport support) throws SQLException {
        this.connection = connection;
        this.session = connection.unwrap(Connection.class);
        this.sql = sql;
        this.support = support;
    }

    public boolean has(String name) {
        return locked.contains(name);
    }

    /**
     * Locks the names that this transaction does not have yet.
     *
     * @param worthWaiting tells whether to go on waiting for a name that another session has
     */
    public void lock(List<String> names, Predicate<String> worthWaiting, Duration wait)
            throws SQLException, InterruptedException {
        List<String> wanted = names.stream().filter(name -> !has(name)).toList();
        boolean unused = sql.database() == Database.POSTGRESQL && Database.isUnusedOnPostgres(connection);
        await(wanted, worthWaiting, wait);
        if (unused && hasSnapshot) {
            // The first attempt took the snapshot, perhaps before an earlier holder's commit. That holder is gone now.
            connection.rollback();
            locked.clear();
            await(wanted, worthWaiting, wait);
        }
    }

    private void await(List<String> names, Predicate<String> worthWaiting, Duration wait)
            throws SQLException, InterruptedException {
        long start = System.nanoTime();
        List<String> missing = names;
        while (!missing.isEmpty()) {
            missing = tryLock(missing).stream().filter(worthWaiting).toList();
            if (!missing.isEmpty()) {
                if (System.nanoTime() - start >= support.waitNanos(wait)) {
                    throw AdvisorySql.timeout(missing.get(0));
                }
                Thread.sleep(POLL_INTERVAL.toMillis());
            }
        }
    }

    /** Returns the names that another session has. */
    private List<String> tryLock(List<String> names) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql.tryLock(names))) {
            row.next();
            List<String> busy = new ArrayList<>();
            for (int i = 0; i < names.size(); i++) {
                (row.getInt(i + 1) == 1 ? locked : busy).add(names.get(i));
            }
            hasSnapshot =
                    sql.database() == Database.POSTGRESQL && AdvisorySql.hasSnapshot(row.getString(names.size() + 1));
            return busy;
        }
    }

    /** Must be called after the transaction has ended, and before Spring gives its connection back. */
    public void release() {
        if (locked.isEmpty() || !sql.needsRelease()) {
            return;
        }
        try {
            // Hibernate can be set to give the connection back at the commit. The session still has the locks then.
            try (Statement statement = (connection.isClosed() ? session : connection).createStatement()) {
                statement.execute(sql.release(locked));
            }
        } catch (SQLException | RuntimeException failure) {
            LOG.warn("Cannot release a transaction's database locks, so its connection is closed instead", failure);
            closeSession();
        }
        locked.clear();
    }

    private void closeSession() {
        try {
            session.abort(Runnable::run);
        } catch (SQLException failure) {
            LOG.debug("The connection was already broken", failure);
        }
    }
}
