package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.connection.BackgroundTask;
import dev.baton.jdbc.internal.connection.Database;
import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.spi.Answer;
import dev.baton.spi.StoreContext;
import dev.baton.support.PollInterval;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Finds out which of this client's claims have been granted or revoked by others. They mark those rows, so one read of an
 * index serves any number of waiters. Only the worker's thread uses this class.
 */
public final class GrantPoller implements BackgroundTask {
    /** A poll that takes longer than this is a sign of an overloaded database, which more polls would slow further. */
    private static final long SLOW_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

    /** A poll reads at most this many of the claims ahead of a waiter. */
    private static final int MAX_AHEAD = 256;

    /** A claim that has been granted or revoked. */
    private record News(String claimId, Key key, long place, boolean revoked) {}

    private final Database database;
    private final NotificationListener notifications;
    private final PollInterval pollInterval;
    private final StoreContext context;
    private final WaitingClaims waiting;
    /** The granted claims. While there are any, polls look for a revocation. */
    private final Set<String> granted = new HashSet<>();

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
        this.waiting = new WaitingClaims(pollInterval);
    }

    /** Notes that a claim is waiting. */
    void expect(ClaimRow row, Supplier<Position> position) {
        long now = markActive();
        due = now + Math.min(due - now, waiting.interval(waiting.put(row, position), now, notifications.isListening()));
    }

    /** Notes that a claim is not waiting: it is granted, or it is over. */
    void forget(String claimId, boolean isGranted) {
        long now = markActive();
        boolean wasWaiting = waiting.remove(claimId);
        boolean isFirstGrant = isGranted && granted.add(claimId) && granted.size() == 1;
        if (!isGranted) {
            granted.remove(claimId);
            pollInterval.released(claimId);
        }
        if (wasWaiting || isFirstGrant) {
            // The next claim of the name may need an earlier poll. If no waiter is left, no poll is urgent.
            due = now + (wasWaiting && waiting.isEmpty() ? interval(now) : Math.min(due - now, interval(now)));
        }
    }

    private long interval(long now) {
        boolean isListening = notifications.isListening();
        long forWaiters = waiting.interval(now, isListening);
        return isListening || granted.isEmpty() ? forWaiters : Math.min(forWaiters, PollInterval.LONGEST_NANOS);
    }

    boolean isWaitingFor(String claimId) {
        return waiting.contains(claimId);
    }

    private long markActive() {
        long now = System.nanoTime();
        if (now - activeUntil >= 0) {
            granted.clear();
            due = now + PollInterval.LONGEST_NANOS;
        }
        activeUntil = now + context.lease().toNanos();
        return now;
    }

    /** Tells the engine what is new about a claim, if it is this client's. */
    void deliver(String claimId, long place, boolean revoked, int waitingBehind) {
        if (revoked) {
            context.listener().wake(claimId);
        } else if (waiting.contains(claimId)) {
            forget(claimId, true);
            pollInterval.granted(claimId);
            context.listener().granted(claimId, place, SqlQueue.TERM, waitingBehind);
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
        List<News> grants = database.run(deadline, this::poll).get();
        if (grants.size() == 1) {
            // The holder is at work already, and needs this number only when it decides how long its turn lasts.
            News grant = grants.get(0);
            int behind = database.run(deadline, session -> countWaitersBehind(session, grant));
            context.listener().granted(grant.claimId(), grant.place(), SqlQueue.TERM, behind);
        }
        long after = System.nanoTime();
        long rest = Math.min(PollInterval.LONGEST_NANOS, 4 * (after - now - SLOW_POLL_NANOS));
        due = after + Math.max(interval(after), rest);
    }

    /** Reads the news, and the claims ahead of one waiter. Returns what acts on them and gives the new grants. */
    private Supplier<List<News>> poll(Session session) throws SQLException {
        Syntax syntax = session.syntax();
        if (session.dialect().canListen() && waiting.shouldListen(System.nanoTime())) {
            notifications.keepListening();
        }
        List<News> news = new ArrayList<>();
        List<Position.Entry> front = new ArrayList<>();
        long[] now = {0};
        List<Sql> reads = new ArrayList<>(2);
        // The second condition lets a partial index serve a prepared statement.
        reads.add(Sql.of(
                        "SELECT id, name, place, revoked FROM baton_claim" + syntax.indexHint("baton_claim_news")
                                + " WHERE news_for = ? AND news_for <> '" + ClaimRow.NO_NEWS + "'",
                        context.clientId())
                .reading(row ->
                        news.add(new News(row.getString(1), Key.read(row, 2), row.getLong(3), row.getBoolean(4)))));
        WaitingClaims.Waiter waiter = waiting.mostOutdated(System.nanoTime());
        if (waiter != null) {
            String columns =
                    "place, weight, capacity, granted, since, CASE WHEN granted THEN " + syntax.clock() + " END";
            reads.add(select(syntax, columns, waiter.key(), waiter.position().front(), waiter.place(), MAX_AHEAD)
                    .reading(row -> {
                        double share = (double) row.getInt(2) / row.getInt(3);
                        front.add(new Position.Entry(row.getLong(1), share, row.getBoolean(4), row.getLong(5)));
                        now[0] = Math.max(now[0], row.getLong(6));
                    }));
        }
        session.send(reads);
        news.removeIf(old -> !old.revoked() && !waiting.contains(old.claimId()));
        return () -> {
            if (waiter != null) {
                notePosition(waiter, front, now[0]);
            }
            news.forEach(one -> deliver(one.claimId(), one.place(), one.revoked(), Answer.UNKNOWN));
            return news.stream().filter(one -> !one.revoked()).toList();
        };
    }

    private void notePosition(WaitingClaims.Waiter waiter, List<Position.Entry> front, long now) {
        boolean isThere = !front.isEmpty() && front.get(front.size() - 1).place() == waiter.place();
        waiting.moved(waiter, Position.of(waiter.place(), front, isThere, now));
        if (!isThere && front.size() < MAX_AHEAD) {
            // The claim has expired or was lost. The engine finds that out, if it still wants the claim.
            waiting.remove(waiter.claimId());
            context.listener().wake(waiter.claimId());
        }
    }

    private static int countWaitersBehind(Session session, News grant) throws SQLException {
        List<Boolean> behind = session.list(
                select(session.syntax(), "granted", grant.key(), grant.place() + 1, Long.MAX_VALUE, SqlQueue.PAGE),
                row -> row.getBoolean(1));
        int waiters = Collections.frequency(behind, false);
        return waiters == 0 && behind.size() == SqlQueue.PAGE ? Answer.UNKNOWN : waiters;
    }

    private static Sql select(Syntax syntax, String columns, Key key, long from, long to, int limit) {
        return Sql.of(
                        "SELECT " + columns + " FROM baton_claim" + syntax.indexHint(ClaimRow.QUEUE_INDEX)
                                + " WHERE name = ? AND place BETWEEN ? AND ? ORDER BY name, place",
                        key.bytes(),
                        from,
                        to)
                .plus(syntax.limit(limit));
    }
}
