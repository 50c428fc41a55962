package dev.baton.jdbc.internal.connection;

import dev.baton.StoreException;
import dev.baton.StoreUnavailableException;
import dev.baton.spi.StoreContext;
import dev.baton.support.Durations;
import dev.baton.support.Threads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Opens sessions within a time limit. JDBC cannot limit the wait for a pool or for a silent server, so each attempt runs
 * on a thread of its own. An attempt that came too late for one call may still serve the next.
 */
public final class Connector {
    private static final int MAX_ATTEMPTS = 4;
    private static final ThreadFactory THREADS = Threads.daemons("sql-connect");

    private final ConnectionSource source;
    private final StoreContext context;
    /** Only one thread opens sessions, so this list needs no lock. */
    private final List<Thread> attempts = new ArrayList<>();

    private final SynchronousQueue<Object> outcomes = new SynchronousQueue<>();

    public Connector(ConnectionSource source, StoreContext context) {
        this.source = source;
        this.context = context;
    }

    /** Returns a session, or throws what the driver threw. */
    public Session open(Duration limit) throws SQLException {
        attempts.removeIf(attempt -> !attempt.isAlive());
        if (attempts.size() < MAX_ATTEMPTS) {
            Thread attempt = THREADS.newThread(this::attempt);
            attempts.add(attempt);
            attempt.start();
        }
        Object outcome = null;
        try {
            outcome = outcomes.poll(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (outcome instanceof Session session) {
            return session;
        } else if (outcome instanceof SQLException e) {
            throw e;
        } else if (outcome instanceof StoreException e) {
            throw e;
        } else if (outcome instanceof Throwable e) {
            throw new SQLException(e.toString(), e);
        }
        throw new StoreUnavailableException(
                "Got no connection to the database within " + Durations.format(limit) + ".");
    }

    boolean skipServer(int failures) {
        return source.skipServer(failures);
    }

    private void attempt() {
        Object outcome;
        try {
            outcome = Session.open(source.connect(), context);
        } catch (Throwable e) {
            outcome = e;
        }
        boolean taken = false;
        try {
            taken = outcomes.offer(outcome, 1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (!taken && outcome instanceof Session unwanted) {
                unwanted.close();
            }
        }
    }
}
