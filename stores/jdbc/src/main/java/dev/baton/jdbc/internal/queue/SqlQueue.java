package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.schema.Marker;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.support.queue.ClaimQueue;
import dev.baton.support.queue.QueuedClaim;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One name's queue while a {@link QueueTransaction} has it locked. It reads only the rows that the rules ask about, so
 * the cost of an operation does not grow with the queue.
 *
 * <p>Waiters are read up to the first one. Many holders are skipped, with the help of a {@link HolderSummary} from an
 * earlier transaction. The holders that were read give a lower bound of the weight in use, and the summary gives an upper
 * bound. For a lock, these decide every case. Only a large semaphore that is almost full needs an exact count.
 */
final class SqlQueue implements ClaimQueue<SQLException> {
    /** The term never changes, because the guard keeps a server that has forgotten from granting. */
    static final String TERM = "sql";

    static final int PAGE = 32;
    private static final int MANY_HOLDERS = 128;
    private static final long END = Long.MAX_VALUE;

    /**
     * All claims up to a place are holders, and together they weigh at most this much. That stays true whatever other
     * clients do, because a new claim gets a later place and a weight never rises.
     */
    record HolderSummary(long place, long weight) {}

    private final Key key;
    private final QueueTransaction transaction;
    /** The rows as they were read. It includes those that are gone, so that reading on does not bring them back. */
    private final Map<String, ClaimRow> stored = new HashMap<>();

    private final Map<String, ClaimRow> live = new HashMap<>();
    private final NavigableMap<Long, ClaimRow> holders = new TreeMap<>();
    private final NavigableMap<Long, ClaimRow> waiters = new TreeMap<>();
    private long heldWeight;
    private long firstHolderExpiry = Long.MAX_VALUE;
    /** Every row up to this place has been read or skipped. */
    private long readTo = END;

    // The holders after the first of these places, and up to the second, have been skipped.
    private long skippedAfter;
    private long skippedTo;
    private long skippedWeightAtMost;
    private boolean skippedWeightIsExact;

    SqlQueue(Key key, QueueTransaction transaction) {
        this.key = key;
        this.transaction = transaction;
    }

    // Reading

    /** Takes in a row from the table, and deletes it if it has expired. */
    void load(ClaimRow row) {
        if (stored.putIfAbsent(row.id(), row) != null) {
            return;
        }
        if (row.claim().isExpiredAt(now())) {
            transaction.delete(row);
            return;
        }
        if (isSkipped(row)) {
            skippedWeightAtMost -= row.weight();
        }
        add(row);
    }

    /** Notes that the table may have rows after this place, which is the last that has been loaded. */
    void continuesAfter(long place, @Nullable HolderSummary summary) {
        readTo = place;
        if (summary != null && summary.place() > place) {
            skippedAfter = place;
            skippedTo = summary.place();
            skippedWeightAtMost = summary.weight() - heldWeight;
            readTo = skippedTo;
        }
    }

    boolean mayHaveUnread(String claimId) {
        return readTo != END && !stored.containsKey(claimId);
    }

    private boolean isSkipped(ClaimRow row) {
        return row.place() > skippedAfter && row.place() <= skippedTo;
    }

    /** Loads the next rows after a place, and returns the place of the last one, or {@link #END} if no more follow. */
    private long readPage(long after) throws SQLException {
        int limit = PAGE + stored.size();
        Syntax syntax = transaction.session().syntax();
        List<ClaimRow> rows = transaction
                .session()
                .list(
                        Marker.selectRows(syntax, ClaimRow.QUEUE_INDEX)
                                .plus("name = ? AND place > ? ORDER BY name, place", key.bytes(), after)
                                .plus(syntax.limit(limit)),
                        ClaimRow::read);
        rows.forEach(this::load);
        return rows.size() < limit ? END : rows.get(limit - 1).place();
    }

    /** The database adds up the weights. Rows that have expired are deleted first, so that they can never come back. */
    private void countSkipped() throws SQLException {
        Session session = transaction.session();
        Sql skipped = Sql.of(" WHERE name = ? AND place > ? AND place <= ?", key.bytes(), skippedAfter, skippedTo);
        session.send(List.of(
                Sql.of("DELETE FROM baton_claim").plus(skipped).plus(" AND expires_at < ?", now()),
                Sql.of("SELECT SUM(weight) FROM baton_claim" + session.syntax().indexHint(ClaimRow.QUEUE_INDEX))
                        .plus(skipped)
                        .reading(row -> skippedWeightAtMost = row.getLong(1))));
        for (ClaimRow row : stored.values()) {
            if (isSkipped(row) && !row.claim().isExpiredAt(now())) {
                skippedWeightAtMost -= row.weight();
            }
        }
        skippedWeightIsExact = true;
    }

    /** Returns what the next transaction needs to skip the holders, or null if there are few. */
    @Nullable
    HolderSummary summary() {
        if (skippedAfter >= skippedTo && holders.size() < MANY_HOLDERS) {
            return null;
        }
        Long lastRead = holders.floorKey(Math.min(readTo, waiters.isEmpty() ? END : waiters.firstKey()));
        return new HolderSummary(
                Math.max(skippedTo, lastRead == null ? 0 : lastRead), heldWeight + skippedWeightAtMost);
    }

    // What the rules ask

    @Override
    public long now() {
        return transaction.marker().now();
    }

    @Override
    public Duration lease() {
        return transaction.trust();
    }

    @Override
    public long leaseEnd() {
        return transaction.leaseEnd();
    }

    @Override
    public String term() {
        return TERM;
    }

    @Override
    public Answer.@Nullable Paused pause() {
        Duration left = transaction.marker().pauseLeft();
        return left.isZero() ? null : new Answer.Paused(left.plusMillis(2), left, Marker.PAUSE_REASON);
    }

    @Override
    public @Nullable QueuedClaim find(String claimId) {
        ClaimRow row = live.get(claimId);
        return row == null ? null : row.claim();
    }

    @Override
    public @Nullable QueuedClaim anyHolder() throws SQLException {
        firstWaiter();
        while (holders.isEmpty() && skippedAfter < skippedTo) {
            skippedAfter = readPage(skippedAfter);
            if (skippedAfter >= skippedTo) {
                skippedWeightAtMost = 0;
            }
        }
        return holders.isEmpty() ? null : holders.firstEntry().getValue().claim();
    }

    @Override
    public @Nullable QueuedClaim firstWaiter() throws SQLException {
        while (readTo != END && (waiters.isEmpty() || waiters.firstKey() > readTo)) {
            readTo = readPage(readTo);
        }
        return waiters.isEmpty() ? null : waiters.firstEntry().getValue().claim();
    }

    @Override
    public boolean hasRoomFor(Claim claim) throws SQLException {
        anyHolder();
        long room = claim.capacity() - heldWeight - claim.weight();
        if (room >= 0 && room < skippedWeightAtMost && !skippedWeightIsExact) {
            countSkipped();
        }
        return room >= Math.max(0, skippedWeightAtMost);
    }

    @Override
    public long firstHolderExpiry() {
        return firstHolderExpiry;
    }

    /** Counts only the waiters that have been read. */
    @Override
    public int countWaiters() throws SQLException {
        firstWaiter();
        return waiters.size();
    }

    @Override
    public long grantNumber(QueuedClaim waiter) {
        return row(waiter.id()).place();
    }

    // What the rules change

    @Override
    public void put(QueuedClaim claim) {
        ClaimRow old = live.get(claim.id());
        if (old == null || old.claim().expiresAt() != claim.expiresAt() || claim.revoked()) {
            transaction.requireFlush();
        }
        save(new ClaimRow(key, old == null ? transaction.nextPlace(key) : old.place(), claim, false));
    }

    @Override
    public void remove(QueuedClaim claim) {
        ClaimRow row = row(claim.id());
        drop(row);
        transaction.delete(row);
    }

    @Override
    public void announce(QueuedClaim claim) {
        save(new ClaimRow(key, row(claim.id()).place(), claim, true));
    }

    /** Notes that the client of a revoked claim has been told, so that its polls stop finding the claim. */
    void clearNews(String claimId) {
        ClaimRow row = row(claimId);
        save(new ClaimRow(key, row.place(), row.claim(), false));
    }

    private void save(ClaimRow row) {
        ClaimRow old = live.get(row.id());
        if (old != null) {
            drop(old);
        }
        add(row);
        transaction.save(row, stored.containsKey(row.id()));
    }

    private void add(ClaimRow row) {
        live.put(row.id(), row);
        if (row.claim().isGranted()) {
            holders.put(row.place(), row);
            heldWeight += row.weight();
            firstHolderExpiry = Math.min(firstHolderExpiry, row.claim().expiresAt());
        } else {
            waiters.put(row.place(), row);
        }
    }

    private void drop(ClaimRow row) {
        live.remove(row.id());
        waiters.remove(row.place());
        if (holders.remove(row.place()) != null) {
            heldWeight -= row.weight();
        }
    }

    // What a waiting client needs

    ClaimRow row(String claimId) {
        return Objects.requireNonNull(live.get(claimId));
    }

    Position positionOf(ClaimRow waiter) {
        List<Position.Entry> front = Stream.concat(holders.values().stream(), waiters.values().stream())
                .takeWhile(row -> row.place() < waiter.place() && row.place() <= readTo)
                .map(ClaimRow::entry)
                .toList();
        return Position.of(waiter.place(), front, readTo == END && skippedTo == 0, now());
    }

    int countLoaded() {
        return live.size();
    }

    int countLoadedWaiters() {
        return waiters.size();
    }
}
