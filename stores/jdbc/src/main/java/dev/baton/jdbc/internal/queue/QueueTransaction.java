package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.schema.FailoverGuard;
import dev.baton.jdbc.internal.schema.Marker;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.Table;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One transaction on any number of queues, in two round trips: lock and read, then write and commit.
 *
 * <p>It locks the buckets of the names, because a row that does not exist cannot be locked, and creating and deleting one
 * for each name deadlocks on MySQL. Transactions wait for buckets in order, so they do not deadlock either.
 */
final class QueueTransaction {
    // The first read serves most transactions, even if one of their queues is long.
    private static final int ROWS_PER_QUEUE = 4;
    private static final int SPARE_ROWS = 12;
    /** One release can grant any number of readers, and a statement takes only so many parameters. */
    private static final int ROWS_PER_WRITE = 1000;

    private final Session session;
    private final Syntax syntax;
    private final FailoverGuard guard;
    private final Duration lease;
    private final Map<Key, SqlQueue.HolderSummary> summaries;
    private final Map<Key, SqlQueue> queues = new HashMap<>();
    private final Map<String, ClaimRow> saved = new LinkedHashMap<>();
    private final List<String> deleted = new ArrayList<>();
    private final Set<Integer> raisedBuckets = new HashSet<>();
    private @Nullable Marker marker;
    private long lastPlace;
    private boolean changesStoredRows;
    private boolean needsFlush;

    QueueTransaction(Session session, FailoverGuard guard, Duration lease, Map<Key, SqlQueue.HolderSummary> summaries) {
        this.session = session;
        this.syntax = session.syntax();
        this.guard = guard;
        this.lease = lease;
        this.summaries = summaries;
    }

    /**
     * Locks buckets, reads what the operations need, and returns those operations whose buckets it has locked.
     *
     * @param awaited the buckets to wait for. Any other bucket is skipped if another transaction has it
     */
    List<Operation<?>> begin(List<Operation<?>> operations, Set<Integer> awaited) throws SQLException {
        Set<Key> unread = new HashSet<>(List.of(Key.RESERVED));
        Set<Integer> others = new HashSet<>();
        for (Operation<?> operation : operations) {
            unread.add(operation.key);
            others.add(operation.bucket);
        }
        others.removeAll(awaited);
        Set<Integer> locked = new HashSet<>();
        Sql.Reader noteLock = row -> {
            locked.add(row.getInt(1));
            lastPlace = Math.max(lastPlace, row.getLong(2));
        };
        List<Sql> statements = new ArrayList<>();
        if (!awaited.isEmpty()) {
            statements.addAll(session.dialect().queueForBuckets(awaited));
            statements.add(syntax.lockBuckets(awaited).reading(noteLock));
        }
        if (!others.isEmpty()) {
            statements.add(syntax.lockBuckets(others).plus(" SKIP LOCKED").reading(noteLock));
        }
        // The read is a statement of its own, so that its snapshot and its clock come after any wait for the locks.
        List<Marker> markers = new ArrayList<>();
        List<ClaimRow> rows = new ArrayList<>();
        statements.add(selectFronts(unread, markers, rows));
        session.begin(statements);
        marker = guard.check(session, markers);
        if (!locked.containsAll(awaited)) {
            throw guard.verifyAgain();
        }
        // The clock keeps places rising if the buckets are ever lost, and the buckets do if the clock steps back.
        lastPlace = Math.max(lastPlace, marker.now());
        List<Operation<?>> ready = operations.stream()
                .filter(operation -> locked.contains(operation.bucket))
                .toList();
        ready.forEach(operation -> queues.computeIfAbsent(operation.key, key -> new SqlQueue(key, this)));
        loadFronts(unread, rows, rows.size() + markers.size());
        loadNamedClaims(ready);
        return ready;
    }

    private static int frontLimit(Set<Key> keys) {
        return SPARE_ROWS + ROWS_PER_QUEUE * keys.size();
    }

    private Sql selectFronts(Set<Key> keys, List<Marker> markers, List<ClaimRow> rows) {
        int limit = frontLimit(keys);
        return Marker.selectRows(syntax, ClaimRow.QUEUE_INDEX)
                .plus(syntax.in("name", Key.bytesOf(keys)))
                .plus(" ORDER BY name, place")
                .plus(syntax.limit(limit))
                .reading(row -> {
                    if (row.getInt(5) == 0) { // Only the marker has no capacity.
                        markers.add(Marker.of(row));
                    } else {
                        rows.add(ClaimRow.read(row));
                    }
                    if (markers.size() + rows.size() == limit) {
                        syntax.noteLimitReached();
                    }
                });
    }

    /** A long queue can use up the limit of a query before the other names are reached. Those are then read again. */
    private void loadFronts(Set<Key> unread, List<ClaimRow> rows, int count) throws SQLException {
        while (true) {
            boolean reachedLimit = count == frontLimit(unread);
            for (ClaimRow row : rows) {
                unread.remove(row.key());
                load(row);
            }
            if (!reachedLimit) {
                return;
            }
            ClaimRow last = rows.get(rows.size() - 1);
            SqlQueue cut = queues.get(last.key());
            if (cut != null) {
                cut.continuesAfter(last.place(), summaries.get(last.key()));
            }
            unread.retainAll(queues.keySet());
            if (unread.isEmpty()) {
                return;
            }
            rows.clear();
            session.execute(selectFronts(unread, new ArrayList<>(), rows));
            count = rows.size();
        }
    }

    private void loadNamedClaims(List<Operation<?>> operations) throws SQLException {
        List<String> ids = operations.stream()
                .filter(operation -> queue(operation.key).mayHaveUnread(operation.claimId))
                .map(operation -> operation.claimId)
                .toList();
        if (!ids.isEmpty()) {
            session.execute(Marker.selectRows(syntax, "PRIMARY")
                    .plus(syntax.in("id", ids))
                    .reading(row -> load(ClaimRow.read(row))));
        }
    }

    private void load(ClaimRow row) {
        SqlQueue queue = queues.get(row.key());
        if (queue != null) {
            lastPlace = Math.max(lastPlace, row.place());
            queue.load(row);
        }
    }

    Session session() {
        return session;
    }

    SqlQueue queue(Key key) {
        return Objects.requireNonNull(queues.get(key));
    }

    Marker marker() {
        return Objects.requireNonNull(marker);
    }

    Duration trust() {
        return guard.trust();
    }

    long leaseEnd() {
        return marker().now() + lease.toNanos() / 1000;
    }

    long nextPlace(Key key) {
        raisedBuckets.add(key.bucket());
        return ++lastPlace;
    }

    void save(ClaimRow row, boolean isStored) {
        changesStoredRows |= isStored;
        saved.put(row.id(), row);
    }

    void delete(ClaimRow row) {
        saved.remove(row.id());
        deleted.add(row.id());
    }

    /**
     * Notes that the transaction promises a lease or a place, which a crash must not undo without a pause. Removing claims
     * and granting those behind them promises nothing new. If a crash undoes that, the successor still has its place, its
     * lease and its grant number, and all that returns ahead of it is a claim that nobody uses.
     */
    void requireFlush() {
        needsFlush = true;
    }

    /** Returns the changed rows whose clients have to be told. */
    List<ClaimRow> news() {
        return saved.values().stream().filter(ClaimRow::hasNews).toList();
    }

    /** Writes what has changed, runs the further statements, and commits. */
    void commit(List<Sql> notifications) throws SQLException {
        List<Sql> writes = new ArrayList<>();
        for (List<String> ids : inChunks(deleted)) {
            writes.add(Sql.of("DELETE FROM baton_claim WHERE ").plus(syntax.in("id", ids)));
        }
        String changeable =
                syntax.overwrite("weight", "label", "granted", "revoked", "since", "expires_at", "news_for");
        for (List<List<Object>> rows :
                inChunks(saved.values().stream().map(ClaimRow::values).toList())) {
            writes.add(
                    changesStoredRows
                            ? syntax.upsert(Table.CLAIM, rows, changeable)
                            : syntax.insert(Table.CLAIM, rows));
        }
        if (!raisedBuckets.isEmpty()) {
            writes.add(Sql.of("UPDATE baton_bucket SET last_place = ? WHERE ", lastPlace)
                    .plus(syntax.in("id", raisedBuckets)));
        }
        writes.addAll(notifications);
        // After a crash, the clock makes up for a lost place, unless places have run ahead of it.
        boolean aheadOfClock = lastPlace - marker().now() > TimeUnit.MILLISECONDS.toMicros(500);
        session.commit(writes, needsFlush && (session.dialect().flushesClaims() || aheadOfClock));
        queues.forEach((key, queue) -> summaries.compute(key, (same, old) -> queue.summary()));
    }

    private static <T> List<List<T>> inChunks(List<T> all) {
        List<List<T>> chunks = new ArrayList<>();
        for (int from = 0; from < all.size(); from += ROWS_PER_WRITE) {
            chunks.add(all.subList(from, Math.min(all.size(), from + ROWS_PER_WRITE)));
        }
        return chunks;
    }
}
