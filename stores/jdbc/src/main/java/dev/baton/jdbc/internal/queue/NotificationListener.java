package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.connection.Connector;
import dev.baton.jdbc.internal.connection.Failures;
import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.connection.Worker;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.SqlConnection;
import dev.baton.spi.Answer;
import dev.baton.spi.StoreContext;
import dev.baton.support.AsyncLogger;
import dev.baton.support.Effects;
import dev.baton.support.PollInterval;
import dev.baton.support.Threads;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;

/**
 * Hears of grants through PostgreSQL's LISTEN, on a second connection that it keeps only while a queue is slow. The
 * {@link GrantPoller} polls often when this is not listening, and now and then in any case.
 */
public final class NotificationListener implements AutoCloseable {
    private static final Logger LOG = AsyncLogger.of(NotificationListener.class);
    private static final ThreadFactory THREADS = Threads.daemons("sql-listen");
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long PING_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int WAIT_MILLIS = 250;
    private static final String REVOKED = "revoked";

    private final Connector connector;
    private final Failures failures;
    private final PollInterval pollInterval;
    private final StoreContext context;
    private volatile @Nullable Thread thread;
    private volatile long wantedUntil;
    private volatile boolean listening;
    private volatile boolean closed;
    private String lastCount = "";

    public NotificationListener(
            Connector connector, Failures failures, PollInterval pollInterval, StoreContext context) {
        this.connector = connector;
        this.failures = failures;
        this.pollInterval = pollInterval;
        this.context = context;
    }

    static String channel(String clientId) {
        return "baton_" + clientId;
    }

    /** The number of waiters is a payload of its own, without a space, because Baton 0.1.0 ignores only those. */
    static List<String> payloads(ClaimRow row, int waiting) {
        return row.claim().revoked()
                ? List.of(row.id() + " " + REVOKED)
                : List.of(row.id() + ":" + waiting, row.id() + " " + row.place());
    }

    boolean isListening() {
        return listening;
    }

    /** Starts to listen, or goes on, for the next few seconds. Only the worker's thread calls this. */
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
            try {
                listen(connector.open(context.requestTimeout()));
            } catch (Throwable e) {
                Effects.runSafely(() -> LOG.debug("Cannot listen, so waiters poll.", failures.explain(e, true)));
                LockSupport.parkNanos(PING_NANOS / 2);
            }
        }
    }

    private void listen(Session session) throws SQLException {
        SqlConnection connection = session.connection();
        try {
            PGConnection postgres = connection.jdbc().unwrap(PGConnection.class);
            connection.onClose(() -> connection.execute(Sql.of("UNLISTEN " + channel(context.clientId()))));
            while (isWanted()) {
                // Repeating this changes nothing, but it reveals a connection that has gone silent.
                connection.execute(Sql.of("LISTEN " + channel(context.clientId())));
                listening = true;
                long nextPing = System.nanoTime() + PING_NANOS;
                while (isWanted() && System.nanoTime() - nextPing < 0) {
                    for (PGNotification notification : postgres.getNotifications(WAIT_MILLIS)) {
                        deliver(notification);
                    }
                }
            }
            listening = false;
            session.close();
        } catch (Throwable e) {
            listening = false;
            connection.discard();
            throw e;
        }
    }

    private void deliver(PGNotification notification) {
        if (!notification.getName().equals(channel(context.clientId()))) {
            return;
        }
        String[] words = notification.getParameter().split(" ", 2);
        String id = words[0];
        if (words.length == 1) {
            lastCount = words[0];
        } else if (words[1].equals(REVOKED)) {
            context.listener().wake(id);
        } else {
            int waiting = lastCount.startsWith(id + ":")
                    ? Integer.parseInt(lastCount.substring(id.length() + 1))
                    : Answer.UNKNOWN;
            pollInterval.granted(id);
            context.listener().granted(id, Long.parseLong(words[1]), SqlQueue.TERM, waiting);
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
