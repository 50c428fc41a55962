package dev.baton.internal.primitives;

import dev.baton.internal.runtime.Scheduler;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.support.PeriodicTask;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Writes this client's cells again if the store forgets them. A store that may have forgotten pauses its grants, and the
 * cells are checked often enough to be back before that pause ends. On a durable store this class does nothing.
 */
public final class CellRestorer {
    static final Duration CHECK_INTERVAL = Duration.ofSeconds(2);

    private static final int MAX_CELLS = 10_000;

    /** A store forgets many cells at a time, so a few are enough to notice. Then all are checked. */
    private static final int CELLS_PER_CHECK = 16;

    /**
     * One cell as this client wrote it.
     *
     * @param seen when the store was last known to have it
     * @param until when it stops mattering, by the store's clock
     * @param expires whether the store should also drop it then
     * @param replaces tells whether another value is older than this one
     */
    private record Entry(String value, Instant seen, Instant until, boolean expires, Predicate<String> replaces) {}

    private final Cells cells;
    private final StoreCalls calls;
    private final Scheduler scheduler;
    private final Map<String, Entry> entries = RecentValues.upTo(MAX_CELLS);
    private final PeriodicTask checks;
    private final AtomicLong lastLoss = new AtomicLong();

    public CellRestorer(Cells cells, StoreCalls calls, Scheduler scheduler) {
        this.cells = cells;
        this.calls = calls;
        this.scheduler = scheduler;
        this.checks =
                new PeriodicTask(scheduler::schedule, () -> !entries.isEmpty(), CHECK_INTERVAL::toNanos, this::check);
    }

    /** Remembers a cell that this client has just written. The parameters are those of {@link Entry}. */
    public void remember(Cell written, Instant until, boolean expires, Predicate<String> replaces) {
        String value = written.value();
        if (value == null || written.remembersSince().equals(Instant.EPOCH) || !until.isAfter(written.now())) {
            forget(written.key());
            return;
        }
        entries.put(written.key(), new Entry(value, written.now(), until, expires, replaces));
        checks.start();
    }

    public void forget(String key) {
        entries.remove(key);
    }

    /** Forgets the cell, unless this client has written another value since. */
    void forget(String key, String value) {
        entries.computeIfPresent(key, (k, entry) -> entry.value().equals(value) ? null : entry);
    }

    /** Reads a cell, after restoring it if the store has forgotten it. */
    public CompletableFuture<Cell> read(String key) {
        Entry entry = entries.get(key);
        CompletableFuture<Cell> stored = calls.send(() -> cells.read(key));
        return entry == null ? stored : stored.thenCompose(cell -> restore(cell, entry));
    }

    private CompletableFuture<Cell> restore(Cell cell, Entry entry) {
        String key = cell.key();
        Duration left = Duration.between(cell.now(), entry.until());
        boolean intact = entry.value().equals(cell.value());
        boolean forgotten = cell.remembersSince().isAfter(entry.seen());
        if (left.toMillis() <= 0 || (!intact && !forgotten)) {
            entries.remove(key, entry);
        } else if (intact) {
            entries.replace(
                    key, entry, new Entry(entry.value(), cell.now(), entry.until(), entry.expires(), entry.replaces()));
        } else if (cell.value() == null || entry.replaces().test(cell.value())) {
            checkAllAfterLoss(cell.remembersSince());
            return calls.send(
                    () -> cells.compareAndSet(key, cell.value(), entry.value(), entry.expires() ? left : null));
        } else if (!entry.expires()) {
            // A newer value has replaced this one for good. A cooldown that starts during the pause is taken back
            // instead.
            entries.remove(key, entry);
        }
        return CompletableFuture.completedFuture(cell);
    }

    private void checkAllAfterLoss(Instant loss) {
        long previous = lastLoss.get();
        // Until the store has recorded a loss, each of its answers gives a later time for it.
        if (loss.toEpochMilli() - previous > CHECK_INTERVAL.toMillis()
                && lastLoss.compareAndSet(previous, loss.toEpochMilli())) {
            scheduler.schedule(0, () -> leastRecentKeys(MAX_CELLS).forEach(this::read));
        }
    }

    private void check() {
        List<CompletableFuture<Cell>> reads =
                leastRecentKeys(CELLS_PER_CHECK).stream().map(this::read).toList();
        if (!reads.isEmpty()) {
            reads.get(0)
                    .thenAccept(cell ->
                            entries.values().removeIf(entry -> entry.until().isBefore(cell.now())));
        }
    }

    private List<String> leastRecentKeys(int limit) {
        synchronized (entries) {
            return entries.keySet().stream().limit(limit).toList();
        }
    }
}
