package dev.baton.redis.internal.store;

import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.script.BatchSender;
import dev.baton.redis.internal.script.Script;
import dev.baton.redis.internal.topology.KeyLayout;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.spi.Page;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Cells, which are kept in the same buckets as the queues. */
record RedisCells(KeyLayout layout, BatchSender sender, CellWatches watches, PrimaryConfirmations confirmations)
        implements Cells {
    @Override
    public CompletableFuture<Cell> read(String key) {
        return sender.submit(layout.bucketOf(key), "cells.read", Script.CELL + key)
                .thenApply(result -> result.array().asCell());
    }

    /**
     * A replaced primary may still take writes, and its successor would claim to remember them. So a write counts only
     * when its server is known to have been the primary afterwards.
     */
    @Override
    public CompletableFuture<Cell> compareAndSet(
            String key, @Nullable String expected, @Nullable String value, @Nullable Duration keep) {
        int bucket = layout.bucketOf(key);
        String keepMillis = keep == null ? "" : Long.toString(keep.toMillis());
        return sender.submit(bucket, "cells.swap", Script.CELL + key, "", tagged(expected), tagged(value), keepMillis)
                .thenCompose(result -> confirmations.confirm(bucket, result))
                .thenApply(result -> result.array().asCell());
    }

    private static String tagged(@Nullable String value) {
        return value == null ? "" : "=" + value;
    }

    @Override
    public Watch watch(String key, Runnable onChange) {
        return watches.add(layout.bucketOf(key), Script.CELL + key, onChange);
    }

    @Override
    public CompletableFuture<Page<Cell>> list(String prefix, @Nullable String cursor) {
        return Listings.across(
                layout.size(), cursor, Listings.scan(sender, "inspect.cells", Script.CELL + prefix, Reply::asCell));
    }
}
