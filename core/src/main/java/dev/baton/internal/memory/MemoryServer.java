package dev.baton.internal.memory;

import dev.baton.inspect.Finding;
import dev.baton.spi.Cells;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreFactory;
import dev.baton.support.records.RecordBackedStore;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.RecordStore;
import dev.baton.support.records.VersionedRecord;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The records of one namespace in this JVM. All its clients share this object. */
public final class MemoryServer implements RecordStore, StoreFactory {
    private static final Limits LIMITS =
            new Limits(2, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, Duration.ZERO);
    private static final int PAGE_SIZE = 500;

    private record Stored(long version, RecordContent content) {}

    private final InstantSource clock;
    private final NavigableMap<String, Stored> records = new TreeMap<>();
    private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
    private long lastVersion;

    public MemoryServer(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public Store open(StoreContext context) {
        return RecordBackedStore.openInProcess(this, context, clock);
    }

    @Override
    public Limits limits() {
        return LIMITS;
    }

    @Override
    public synchronized VersionedRecord read(String key) {
        Stored stored = records.get(key);
        return stored == null
                ? VersionedRecord.absent(key, clock.instant())
                : new VersionedRecord(key, stored.version(), stored.content(), clock.instant());
    }

    @Override
    public @Nullable VersionedRecord compareAndSet(String key, long expectedVersion, @Nullable RecordContent content) {
        long version;
        synchronized (this) {
            Stored old = records.get(key);
            if (expectedVersion != (old == null ? VersionedRecord.ABSENT : old.version())) {
                return null;
            }
            if (content == null) {
                version = VersionedRecord.ABSENT;
                records.remove(key);
            } else {
                version = ++lastVersion;
                records.put(key, new Stored(version, content));
            }
        }
        watchers.forEach(watcher -> watcher.changed(key, version, content));
        return new VersionedRecord(key, version, content, clock.instant());
    }

    @Override
    public synchronized Page<VersionedRecord> scan(String prefix, @Nullable String cursor) {
        List<VersionedRecord> page = new ArrayList<>();
        for (String key : records.tailMap(cursor == null ? prefix : cursor).keySet()) {
            if (!key.startsWith(prefix)) {
                break;
            }
            if (page.size() == PAGE_SIZE) {
                return new Page<>(page, key);
            }
            page.add(read(key));
        }
        return new Page<>(page, null);
    }

    @Override
    public Cells.Watch watch(Watcher watcher) {
        watchers.add(watcher);
        return () -> watchers.remove(watcher);
    }

    @Override
    public String location() {
        return "the memory of this JVM";
    }

    @Override
    public List<Finding> diagnose() {
        return List.of(Finding.warning(
                "reach", "the in-memory store covers this JVM only", "Use another store to lock across processes."));
    }

    /** Does nothing, because other clients may still use the records. */
    @Override
    public void close() {}
}
