package dev.baton.support.records;

import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.spi.Page;
import dev.baton.support.queue.QueuedClaim;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The cells of a {@link RecordBackedStore}. Each is one record. */
final class RecordCells implements Cells {
    private final RecordStore records;
    private final Dispatcher dispatcher;
    private final Notifier notifier;
    private final ServerClock clock;
    private final DataLossGuard guard;
    private final Runnable afterWrite;

    RecordCells(
            RecordStore records,
            Dispatcher dispatcher,
            Notifier notifier,
            ServerClock clock,
            DataLossGuard guard,
            Runnable afterWrite) {
        this.records = records;
        this.dispatcher = dispatcher;
        this.notifier = notifier;
        this.clock = clock;
        this.guard = guard;
        this.afterWrite = afterWrite;
    }

    @Override
    public CompletableFuture<Cell> read(String key) {
        return dispatcher.submit(
                Keys.ofCell(key), new Operation<>(Operation.Kind.READ, "", step -> () -> cellOf(step.base())));
    }

    @Override
    public CompletableFuture<Cell> compareAndSet(
            String key, @Nullable String expected, @Nullable String value, @Nullable Duration keep) {
        CompletableFuture<Cell> result =
                dispatcher.submit(Keys.ofCell(key), new Operation<>(Operation.Kind.WRITE, "", step -> {
                    if (Objects.equals(step.cellValue(), expected)) {
                        step.setCell(value, keep);
                    }
                    String after = step.cellValue();
                    return () -> new Cell(key, after, QueuedClaim.instant(step.now()), guard.remembersSince());
                }));
        afterWrite.run();
        return result;
    }

    @Override
    public Watch watch(String key, Runnable onChange) {
        String recordKey = Keys.ofCell(key);
        dispatcher.change(recordKey, record -> record.cellWatchers.add(onChange));
        notifier.poll(recordKey);
        AtomicBoolean open = new AtomicBoolean(true);
        return () -> {
            if (open.getAndSet(false)) {
                dispatcher.change(recordKey, record -> {
                    record.cellWatchers.remove(onChange);
                    notifier.stopPollingIfUnneeded(record);
                });
            }
        };
    }

    @Override
    public CompletableFuture<Page<Cell>> list(String prefix, @Nullable String cursor) {
        return dispatcher.call(() -> {
            guard.refresh();
            Page<VersionedRecord> page = records.scan(Keys.ofCell(prefix), cursor);
            List<Cell> present = page.items().stream()
                    .map(this::cellOf)
                    .filter(cell -> cell.value() != null)
                    .toList();
            return new Page<>(present, page.next());
        });
    }

    private Cell cellOf(VersionedRecord record) {
        long now = clock.timeToShow(record);
        String value = CellContent.valueAt(RecordContent.cellOf(record.key(), record.content()), now);
        return new Cell(Keys.nameOf(record.key()), value, QueuedClaim.instant(now), guard.remembersSince());
    }
}
