package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.connection.BackgroundTask;
import dev.baton.jdbc.internal.connection.Database;
import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.spi.Answer;
import dev.baton.spi.StoreContext;
import dev.baton.support.PollInterval;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Finds out which of this client's claims have been granted or revoked by others. They mark those rows, so one read of an
 * index serves any number of waiters. Only the worker's thread uses this class.
 */
public final class GrantPoller implements BackgroundTask {
    /** A poll that takes longer than this is a sign of an overloaded database, which more polls would slow further. */
    private static final long SLOW_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

    private final Database database;
    private final NotificationListener notifications;
    private final PollInterval pollInterval;
    private final StoreContext context;
    private final WaitingClaims waiting;
    /** This client may have a claim until then. */
    private long activeUntil = System.nanoTime();

    private long due = activeUntil;
    private boolean wasListening;

    public GrantPoller(
            Database database, NotificationListener notifications, PollInterval pollInterval, StoreContext context) {
        this.database = database;
        this.notifications = notifications;
        this.pollInterval = pollInterval;
        this.context = context;
        this.waiting = new WaitingClaims(notifications, pollInterval);
    }

    /** Notes that a claim is waiting. */
    void expect(ClaimRow row, Supplier<Position> position) {
        long now = markActive();
        due = now + Math.min(due - now, waiting.put(row, position));
        if (notifications.isListening()) {
            notifications.keepListening();
        }
    }

    /** Notes that a claim is not waiting. */
    void forget(String claimId, boolean released) {
        long now = markActive();
        if (released) {
            pollInterval.released(claimId);
        }
        if (waiting.remove(claimId) && waiting.isEmpty()) {
            due = now + waiting.interval(now);
        }
    }

    boolean isWaitingFor(String claimId) {
        return waiting.contains(claimId);
    }

    private long markActive() {
        long now = System.nanoTime();
        if (now - activeUntil >= 0) {
            waiting.clear();
            due = now + PollInterval.LONGEST_NANOS;
        }
        activeUntil = now + context.lease().toNanos();
        return now;
    }

    /** Tells the engine what is new about a claim, if it is this client's. */
    void deliver(ClaimRow row, int waitingBehind) {
        if (row.claim().revoked()) {
            context.listener().wake(row.id());
        } else if (waiting.remove(row.id())) {
            // Others may stand before this client's next claim. A poll near the end of this turn will show them.
            waiting.update(row.key(), new Position(2, 0, 0));
            pollInterval.granted(row.id());
            context.listener().granted(row.id(), row.place(), SqlQueue.TERM, waitingBehind);
        }
    }

    @Override
    public long dueIn(long now) {
        if (now - activeUntil >= 0) {
            return Long.MAX_VALUE;
        }
        // When listening begins or ends, a notification may have been missed.
        return wasListening != notifications.isListening() ? 0 : due - now;
    }

    @Override
    public void run(long now, long deadline) {
        due = now + PollInterval.LONGEST_NANOS;
        wasListening = notifications.isListening();
        database.run(deadline, this::poll).run();
        long after = System.nanoTime();
        long rest = Math.min(PollInterval.LONGEST_NANOS, 4 * (after - now - SLOW_POLL_NANOS));
        due = after + Math.max(waiting.interval(after), rest);
    }

    /** Reads the news, and the front of one queue. Returns what acts on them. */
    private Runnable poll(Session session) throws SQLException {
        Syntax syntax = session.syntax();
        if (!waiting.isEmpty() && session.dialect().canListen()) {
            notifications.keepListening();
        }
        List<ClaimRow> news = new ArrayList<>();
        List<ClaimRow> front = new ArrayList<>();
        long[] now = {0};
        List<Sql> reads = new ArrayList<>(2);
        // The second condition lets a partial index serve a prepared statement.
        reads.add(ClaimRow.select(syntax, "baton_claim_news")
                .plus("news_for = ? AND news_for <> '" + ClaimRow.NO_NEWS + "'", context.clientId())
                .reading(row -> news.add(ClaimRow.read(row))));
        WaitingClaims.Waiter waiter = waiting.mostOutdated().orElse(null);
        if (waiter != null) {
            reads.add(ClaimRow.select(syntax, ClaimRow.QUEUE_INDEX)
                    .plus("name = ? ORDER BY name, place", (Object) waiter.key().bytes())
                    .plus(syntax.limit(SqlQueue.PAGE))
                    .reading(row -> {
                        front.add(ClaimRow.read(row));
                        now[0] = ClaimRow.timeOf(row);
                    }));
        }
        session.send(reads);
        return () -> {
            boolean isCut = front.size() == SqlQueue.PAGE;
            if (waiter != null) {
                boolean isFarBack = isCut && front.get(SqlQueue.PAGE - 1).place() < waiter.place();
                waiting.update(waiter.key(), Position.of(waiter.place(), front, isFarBack, now[0]));
            }
            int behind =
                    (int) front.stream().filter(row -> !row.claim().isGranted()).count();
            for (ClaimRow row : news) {
                boolean wasCounted = waiter != null && row.key().equals(waiter.key()) && (behind > 0 || !isCut);
                deliver(row, wasCounted ? behind : Answer.UNKNOWN);
            }
        };
    }
}
