package dev.baton.jdbc.internal.cell;

import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.schema.FailoverGuard;
import dev.baton.jdbc.internal.schema.Marker;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.Table;
import dev.baton.spi.Cell;
import dev.baton.support.queue.QueuedClaim;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Some rows of {@code baton_cell} as of one moment, and the changes to them. Writers lock buckets, as claims do. */
final class CellTransaction {
    private final Session session;
    private final Map<Key, Row> rows = new HashMap<>();
    private final Set<Key> changed = new HashSet<>();
    private final long now;
    private final Instant remembersSince;

    private record Row(String content, long writtenAt, long expiresAt) {}

    /** Reads these cells. If some are {@code toWrite}, it first begins a transaction and locks them. */
    CellTransaction(Session session, FailoverGuard guard, List<Key> keys, List<Key> toWrite) throws SQLException {
        this.session = session;
        Syntax syntax = session.syntax();
        guard.verify(session);
        List<Marker> markers = new ArrayList<>();
        List<Sql> reads = List.of(
                Sql.of("SELECT " + Table.CELL.columnList() + " FROM baton_cell WHERE ")
                        .plus(syntax.in("name", Key.bytesOf(Sql.concat(keys, List.of(Key.RESERVED)))))
                        .reading(row ->
                                rows.put(Key.read(row, 1), new Row(row.getString(2), row.getLong(3), row.getLong(4)))),
                Marker.select(syntax, markers));
        Set<Integer> unlocked = toWrite.stream().map(Key::bucket).collect(Collectors.toCollection(HashSet::new));
        if (toWrite.isEmpty()) {
            session.send(reads);
        } else {
            Sql lock = syntax.lockBuckets(unlocked).reading(row -> unlocked.remove(row.getInt(1)));
            session.begin(Sql.concat(List.of(lock), reads));
        }
        now = guard.check(session, markers).now();
        Row history = rows.get(Key.RESERVED);
        if (!unlocked.isEmpty() || (history == null && guard.repairsTables())) {
            throw guard.verifyAgain();
        }
        // The epoch itself would mean that this store can never forget.
        remembersSince = QueuedClaim.instant(Math.max(1000, history == null ? 0 : history.writtenAt()));
    }

    Cell get(Key key) {
        Row row = rows.get(key);
        String value = row == null || now > row.expiresAt() ? null : row.content();
        return new Cell(key.name(), value, QueuedClaim.instant(now), remembersSince);
    }

    void compareAndSet(Key key, @Nullable String expected, @Nullable String value, @Nullable Duration keep) {
        if (!Objects.equals(get(key).value(), expected)) {
            return;
        }
        changed.add(key);
        Row old = rows.remove(key);
        if (value != null) {
            // Watchers compare this time, so it must change even within one tick of the clock.
            long writtenAt = Math.max(now, old == null ? 0 : old.writtenAt() + 1);
            long keepMicros = keep == null ? Long.MAX_VALUE : TimeUnit.MICROSECONDS.convert(keep);
            rows.put(key, new Row(value, writtenAt, now + Math.min(keepMicros, Long.MAX_VALUE - now)));
        }
    }

    /** Writes the changes, and returns their keys. */
    Set<Key> commit() throws SQLException {
        Syntax syntax = session.syntax();
        List<Key> deleted = new ArrayList<>();
        List<List<Object>> saved = new ArrayList<>();
        for (Key key : changed) {
            Row row = rows.get(key);
            if (row == null) {
                deleted.add(key);
            } else {
                saved.add(List.of(key.bytes(), row.content(), row.writtenAt(), row.expiresAt()));
            }
        }
        List<Sql> writes = new ArrayList<>();
        if (!deleted.isEmpty()) {
            writes.add(Sql.of("DELETE FROM baton_cell WHERE ").plus(syntax.in("name", Key.bytesOf(deleted))));
        }
        if (!saved.isEmpty()) {
            writes.add(syntax.upsert(Table.CELL, saved, syntax.overwrite("content", "written_at", "expires_at")));
        }
        session.commit(writes, !writes.isEmpty());
        return changed;
    }
}
