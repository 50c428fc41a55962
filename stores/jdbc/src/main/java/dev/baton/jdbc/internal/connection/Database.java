package dev.baton.jdbc.internal.connection;

import dev.baton.StoreException;
import dev.baton.jdbc.internal.sql.Fault;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs work on the store's one session. It replaces a session that breaks, and retries what is safe to retry. */
public final class Database implements AutoCloseable {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(100);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long PAUSE_AFTER_READ_ONLY_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

    /** Work may run several times, so it must change nothing in memory before its transaction has committed. */
    public interface Work<T> {
        T run(Session session) throws SQLException;
    }

    private final Connector connector;
    private final Failures failures;
    private final Work<?> onConnect;
    private @Nullable Session session;
    private boolean sessionIsReady;
    private boolean hasWorked;

    /** Creates the database without connecting. {@code onConnect} runs on each new session before any other work. */
    public Database(Connector connector, Failures failures, Work<?> onConnect) {
        this.connector = connector;
        this.failures = failures;
        this.onConnect = onConnect;
    }

    /** Runs the work, and starts no new attempt after the deadline. It throws only {@link StoreException}. */
    public <T> T run(long deadline, Work<T> work) {
        int readOnlyServers = 0;
        int otherFailures = 0;
        for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(LONGEST_PAUSE_NANOS, pause + pause / 2)) {
            try {
                return attempt(deadline, work);
            } catch (SQLException e) {
                Fault fault = Fault.of(e);
                boolean mayRetry = switch (fault) {
                    case CONFLICT, BLOCKED -> true;
                    case READ_ONLY -> connector.skipServer(++readOnlyServers);
                    // The server may have dropped a connection that was idle. That says nothing about the next one.
                    case OTHER -> session != null && !session.mayHaveCommitted() && ++otherFailures == 1;
                    default -> false;
                };
                recover(fault, e);
                if (!mayRetry || System.nanoTime() - deadline >= 0) {
                    throw failures.explain(e, hasWorked);
                }
                LockSupport.parkNanos(
                        fault == Fault.READ_ONLY
                                ? PAUSE_AFTER_READ_ONLY_NANOS
                                : ThreadLocalRandom.current().nextLong(pause));
            } catch (StoreException e) {
                close();
                throw e;
            } catch (RuntimeException | Error e) {
                discard(); // The driver may have stopped in the middle of a message.
                throw failures.explain(e, hasWorked);
            }
        }
    }

    private <T> T attempt(long deadline, Work<T> work) throws SQLException {
        if (session == null) {
            sessionIsReady = false;
            session = connector.open(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
        }
        Session current = session;
        if (!sessionIsReady) {
            onConnect.run(current);
            sessionIsReady = true;
        }
        T result = work.run(current);
        hasWorked = true;
        if (current.isRetired()) {
            close();
        }
        return result;
    }

    /** A connection that still answers is kept, which also keeps a database in memory alive. */
    private void recover(Fault fault, SQLException failure) {
        Session current = session;
        if (current == null) {
            return;
        }
        try {
            // A pool would hand a connection to a demoted primary out again and again.
            if (fault == Fault.READ_ONLY
                    || Fault.brokeConnection(failure)
                    || !current.rollBack()
                    || (fault == Fault.OTHER && !current.connection().jdbc().isValid(1))) {
                discard();
            } else if (current.isRetired()) {
                close();
            } else if (fault == Fault.BLOCKED) {
                current.dialect().evictFrozenClients();
            }
        } catch (SQLException | RuntimeException | Error e) {
            discard();
        }
    }

    boolean isConnected() {
        return session != null;
    }

    /** Tells the dialect that no request has come for a while. */
    void whenIdle() {
        try {
            if (session != null) {
                session.dialect().whenIdle();
            }
        } catch (SQLException | RuntimeException | Error e) {
            discard();
        }
    }

    private void discard() {
        Session broken = session;
        session = null;
        if (broken != null) {
            broken.connection().discard();
        }
    }

    /** Gives the session up. Further work opens a new one. */
    @Override
    public void close() {
        Session current = session;
        session = null;
        if (current != null) {
            current.close();
        }
    }
}
