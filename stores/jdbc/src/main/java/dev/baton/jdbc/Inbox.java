package dev.baton.jdbc;

import dev.baton.spi.Answer;
import dev.baton.spi.StoreContext;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Finds out which of this client's claims others have granted or revoked. They mark those rows, so one read of an index
 * serves any number of waiters. Only the worker's thread uses this.
 */
final class Inbox implements Worker.Duty {
    private static final long PROMPT_NANOS = TimeUnit.MILLISECONDS.toNanos(3);
    private static final int MAX_ROWS_AHEAD = 32;

    private final Database database;
    private final Notifications notifications;
    private final Pace pace;
    private final StoreContext context;
    private final Waiters waiters;
    /** Until then this client may have a claim. */
    private long activeUntil = System.nanoTime();

    private long due = activeUntil;
    /** Whether notifications worked when the last poll began. */
    private boolean listened;

    Inbox(Database database, Notifications notifications, Pace pace, StoreContext context) {
        this.database = database;
        this.notifications = notifications;
        this.pace = pace;
        this.context = context;
        this.waiters = new Waiters(notifications, pace);
    }

    /** Notes that a claim is waiting. */
    void expect(ClaimRow row, Position position) {
        long now = touch();
        due = now + Math.min(due - now, waiters.put(row, position));
        if (notifications.isListening()) {
            notifications.keepListening();
        }
    }

    /** Notes that a claim is not waiting, or no longer. */
    void forget(String claimId) {
        touch();
        pace.turnEnds(claimId);
        if (waiters.remove(claimId) && waiters.isEmpty()) {
            due = System.nanoTime() + waiters.idleInterval();
        }
    }

    private long touch() {
        long now = System.nanoTime();
        if (now - activeUntil >= 0) {
            waiters.clear();
            due = now + Pace.LONGEST;
        }
        activeUntil = now + context.lease().toNanos();
        return now;
    }

    /** Passes on what is new about one of this client's claims. */
    void deliver(ClaimRow row) {
        if (row.revoked) {
            context.listener().wake(row.id);
        } else if (waiters.grant(row)) {
            pace.turnBegins(row.id);
            context.listener().granted(row.id, row.place, ClaimQueue.TERM, Answer.UNKNOWN);
        }
    }

    @Override
    public long dueIn(long now) {
        if (now - activeUntil >= 0) {
            return Long.MAX_VALUE;
        }
        // When listening begins or ends, a grant may have fallen into the gap.
        return listened != notifications.isListening() ? 0 : due - now;
    }

    @Override
    public void run(long now, long deadline) {
        due = now + Pace.LONGEST;
        listened = notifications.isListening();
        database.run(deadline, session -> poll(session, waiters.mostOutdated())).run();
        long after = System.nanoTime();
        // A slow poll means an overloaded database, which more polls would only slow further.
        long relief = Math.min(Pace.LONGEST, 4 * (after - now - PROMPT_NANOS));
        due = after + Math.max(waiters.interval(after), relief);
    }

    /** Reads the news, and what is still ahead of one waiter. Returns what acts on them. */
    private Runnable poll(Session session, Optional<ClaimRow> farBack) throws SQLException {
        Dialect dialect = session.dialect();
        if (!waiters.isEmpty() && dialect.canListen()) {
            notifications.keepListening();
        }
        List<ClaimRow> news = new ArrayList<>();
        List<ClaimRow> ahead = new ArrayList<>();
        List<Sql> reads = new ArrayList<>(2);
        farBack.ifPresent(waiter -> reads.add(ClaimRow.select(dialect, ClaimRow.QUEUE_INDEX)
                .plus("name = ? AND place < ? ORDER BY name, place", waiter.key.bytes(), waiter.place)
                .plus(dialect.limit(MAX_ROWS_AHEAD))
                .reading(row -> ahead.add(new ClaimRow(row)))));
        // The second condition lets a partial index serve a prepared statement.
        reads.add(ClaimRow.select(dialect, "baton_claim_news")
                .plus("news_for = ? AND news_for <> '-'", context.clientId())
                .reading(row -> news.add(new ClaimRow(row))));
        session.send(reads);
        return () -> {
            if (!ahead.isEmpty()) {
                waiters.put(farBack.orElseThrow(), Position.behind(ahead, ahead.get(0).now));
            }
            news.forEach(this::deliver);
        };
    }
}
