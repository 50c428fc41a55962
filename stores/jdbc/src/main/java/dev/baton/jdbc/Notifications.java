package dev.baton.jdbc;

import dev.baton.spi.Answer;
import dev.baton.spi.StoreContext;
import dev.baton.support.Threads;
import java.sql.SQLException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hears of grants through PostgreSQL's LISTEN, on a second connection that is kept only while there are waiters. The
 * {@link Inbox} polls whenever this is not listening, and now and then even so.
 */
final class Notifications implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Notifications.class);
    private static final ThreadFactory THREADS = Threads.daemons("sql-listen");
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long PING_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int WAIT_MILLIS = 100;
    private static final String REVOKED = "revoked";

    private final Connector connector;
    private final Failures failures;
    private final Pace pace;
    private final StoreContext context;
    private volatile @Nullable Thread thread;
    private volatile long wantedUntil;
    private volatile boolean listening;
    private volatile boolean closed;

    Notifications(Connector connector, Failures failures, Pace pace, StoreContext context) {
        this.connector = connector;
        this.failures = failures;
        this.pace = pace;
        this.context = context;
    }

    static String channel(String clientId) {
        return "baton_" + clientId;
    }

    static String payload(ClaimRow row) {
        return row.id + " " + (row.revoked ? REVOKED : row.place);
    }

    boolean isListening() {
        return listening;
    }

    /** Starts to listen, or goes on, for the next few seconds. Only the worker calls this. */
    void keepListening() {
        wantedUntil = System.nanoTime() + LINGER_NANOS;
        Thread current = thread;
        if (current == null || !current.isAlive()) {
            current = THREADS.newThread(this::run);
            thread = current;
            current.start();
        }
    }

    private boolean isWanted() {
        return !closed && System.nanoTime() - wantedUntil < 0;
    }

    private void run() {
        while (isWanted()) {
            try (Session session = connector.open(context.requestTimeout())) {
                listen(session);
            } catch (SQLException | RuntimeException e) {
                log.debug("Cannot listen, so waiters poll", failures.explain(e));
                LockSupport.parkNanos(PING_NANOS / 2);
            }
        }
    }

    private void listen(Session session) throws SQLException {
        PGConnection connection = session.connection().unwrap(PGConnection.class);
        session.onClose(Sql.of("UNLISTEN " + channel(context.clientId())));
        Sql listen = Sql.of("LISTEN " + channel(context.clientId()));
        try {
            while (isWanted()) {
                // Repeating this changes nothing, but shows up a connection that has gone silent.
                session.send(listen);
                listening = true;
                long ping = System.nanoTime() + PING_NANOS;
                while (isWanted() && System.nanoTime() - ping < 0) {
                    for (PGNotification notification : connection.getNotifications(WAIT_MILLIS)) {
                        deliver(notification);
                    }
                }
            }
        } finally {
            listening = false;
        }
    }

    private void deliver(PGNotification notification) {
        String[] words = notification.getParameter().split(" ", 2);
        if (!notification.getName().equals(channel(context.clientId())) || words.length < 2) {
            return;
        }
        if (words[1].equals(REVOKED)) {
            context.listener().wake(words[0]);
        } else {
            pace.turnBegins(words[0]);
            context.listener().granted(words[0], Long.parseLong(words[1]), ClaimQueue.TERM, Answer.UNKNOWN);
        }
    }

    @Override
    public void close() {
        closed = true;
        Thread current = thread;
        if (current != null) {
            LockSupport.unpark(current);
            Worker.awaitEnd(current);
        }
    }
}
