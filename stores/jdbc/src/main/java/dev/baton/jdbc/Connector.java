package dev.baton.jdbc;

import dev.baton.StoreUnavailableException;
import dev.baton.spi.StoreContext;
import dev.baton.support.Durations;
import dev.baton.support.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Opens sessions within a time limit. JDBC cannot bound the wait for a pool or a silent server, so each attempt has a
 * thread of its own, and one that was given up on may still serve the next call.
 */
final class Connector {
    private static final int MAX_ATTEMPTS = 4;
    private static final ThreadFactory THREADS = Threads.daemons("sql-connect");

    /** A URL or a data source. */
    interface Source {
        Connection connect() throws SQLException;
    }

    private final Source source;
    private final Failures failures;
    private final StoreContext context;
    private final Semaphore attempts = new Semaphore(MAX_ATTEMPTS);
    private final SynchronousQueue<Object> outcomes = new SynchronousQueue<>();

    Connector(Source source, Failures failures, StoreContext context) {
        this.source = source;
        this.failures = failures;
        this.context = context;
    }

    /** Returns a session, or throws what the driver threw. */
    Session open(Duration limit) throws SQLException {
        if (attempts.tryAcquire()) {
            THREADS.newThread(this::attempt).start();
        }
        Object outcome = null;
        try {
            outcome = outcomes.poll(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (outcome instanceof Session session) {
            return session;
        }
        if (outcome instanceof SQLException e) {
            throw e;
        }
        throw outcome instanceof Throwable failure
                ? failures.explain(failure)
                : new StoreUnavailableException("Got no connection to the database within " + Durations.format(limit));
    }

    private void attempt() {
        Object outcome;
        try {
            outcome = new Session(source.connect(), context);
        } catch (SQLException | RuntimeException | LinkageError e) {
            outcome = e;
        }
        try {
            if (!outcomes.offer(outcome, 1, TimeUnit.SECONDS) && outcome instanceof Session unwanted) {
                unwanted.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            attempts.release();
        }
    }
}
