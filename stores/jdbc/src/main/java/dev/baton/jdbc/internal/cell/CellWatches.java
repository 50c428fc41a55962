package dev.baton.jdbc.internal.cell;

import dev.baton.jdbc.internal.connection.BackgroundTask;
import dev.baton.jdbc.internal.connection.Database;
import dev.baton.jdbc.internal.connection.Worker;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.spi.Cells;
import dev.baton.support.Effects;
import dev.baton.support.PollInterval;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Polls all watched cells together for the time of their last write. */
public final class CellWatches implements BackgroundTask {
    private static final long PAUSE_AFTER_FAILURE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long ABSENT = 0;
    /** Differs from every reading, so that a change just before the first poll of a watch is not missed. */
    private static final long UNKNOWN = -1;

    private final Database database;
    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
    private long due = System.nanoTime();

    private final class Watch implements Cells.Watch {
        final Key key;
        final Runnable onChange;
        long writtenAt = UNKNOWN;

        Watch(Key key, Runnable onChange) {
            this.key = key;
            this.onChange = onChange;
        }

        @Override
        public void close() {
            watches.remove(this);
        }
    }

    public CellWatches(Database database) {
        this.database = database;
    }

    Cells.Watch add(Key key, Runnable onChange) {
        Watch watch = new Watch(key, onChange);
        watches.add(watch);
        return watch;
    }

    /** Polls at once if this client watches a cell that it has just written. */
    void changed(Set<Key> keys) {
        if (watches.stream().anyMatch(watch -> keys.contains(watch.key))) {
            due = System.nanoTime();
        }
    }

    @Override
    public long dueIn(long now) {
        return watches.isEmpty() ? Long.MAX_VALUE : due - now;
    }

    @Override
    public void run(long now, long deadline) {
        due = now + PAUSE_AFTER_FAILURE_NANOS;
        List<Watch> polled = List.copyOf(watches);
        List<Key> keys = polled.stream().map(watch -> watch.key).distinct().toList();
        Map<Key, Long> written = new HashMap<>();
        for (int from = 0; from < keys.size(); from += Worker.MAX_BATCH) {
            List<byte[]> names = Key.bytesOf(keys.subList(from, Math.min(keys.size(), from + Worker.MAX_BATCH)));
            database.run(
                    deadline,
                    session -> session.execute(Sql.of("SELECT name, written_at FROM baton_cell WHERE ")
                            .plus(session.syntax().in("name", names))
                            .reading(row -> written.put(Key.read(row, 1), row.getLong(2)))));
        }
        for (Watch watch : polled) {
            long before = watch.writtenAt;
            watch.writtenAt = written.getOrDefault(watch.key, ABSENT);
            if (watch.writtenAt != before && watches.contains(watch)) {
                Effects.runSafely(watch.onChange);
            }
        }
        long after = System.nanoTime();
        due = after + PollInterval.forCells(after - now);
    }
}
