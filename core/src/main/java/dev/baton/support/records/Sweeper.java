package dev.baton.support.records;

import dev.baton.spi.Page;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Deletes expired cells, and the claims that dead clients left on names which nobody uses any more. It reads one page of
 * records at long intervals, and goes on at once only while it finds something to delete.
 */
final class Sweeper {
    private static final long INTERVAL_MICROS = TimeUnit.SECONDS.toMicros(15);

    private final RecordStore records;
    private final Dispatcher dispatcher;
    private final ServerClock clock;
    private final AtomicBoolean sweeping = new AtomicBoolean();
    private volatile long dueAt = INTERVAL_MICROS / 3;
    private volatile @Nullable String cursor;

    Sweeper(RecordStore records, Dispatcher dispatcher, ServerClock clock) {
        this.records = records;
        this.dispatcher = dispatcher;
        this.clock = clock;
    }

    /** Tells whether the sweeper is in the middle of a run of pages with expired records. */
    boolean isBusy() {
        return sweeping.get() || clock.local() >= dueAt;
    }

    void sweepIfDue() {
        if (clock.local() >= dueAt && sweeping.compareAndSet(false, true)) {
            dispatcher.call(this::findExpired).thenCompose(this::sweep).whenComplete((goOn, failure) -> {
                dueAt = clock.local() + (failure == null && goOn ? 0 : INTERVAL_MICROS);
                sweeping.set(false);
            });
        }
    }

    private List<String> findExpired() {
        String from = cursor;
        cursor = null; // If this fails, the cursor may be the reason.
        Page<VersionedRecord> page = records.scan("", from);
        cursor = page.next();
        return page.items().stream()
                .filter(record -> Keys.isQueue(record.key()) || Keys.isCell(record.key()))
                .filter(record -> ServerClock.micros(record.serverTime()) > Step.firstExpiryOf(record))
                .map(VersionedRecord::key)
                .toList();
    }

    private CompletableFuture<Boolean> sweep(List<String> keys) {
        return CompletableFuture.allOf(keys.stream()
                        .map(key -> dispatcher.submit(key, Operation.of(Operation.Kind.WRITE, "", Step::sweep)))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> !keys.isEmpty() && cursor != null);
    }
}
