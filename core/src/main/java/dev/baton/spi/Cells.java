package dev.baton.spi;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Small values that a store keeps beside its queues, for latches, jobs and cooldowns. The rules of {@link Store} apply
 * to these operations too.
 *
 * <p>A key is up to 520 UTF-8 bytes of any content. A value is printable ASCII without spaces, and is
 * shorter than 512 KB. The store does not interpret it. The engine never writes the same value twice, so comparing
 * values is as safe as comparing versions.
 */
public interface Cells {

    /** Returns the cell as it was at some moment after this call, even if it is absent. This writes nothing. */
    CompletableFuture<Cell> read(String key);

    /**
     * Replaces the value if it equals {@code expected}, and notifies the watchers. Null stands for an absent or expired
     * cell.
     *
     * @param keep how long after this write the store should drop the cell, or null for never
     * @return the cell afterwards, whether or not it was written
     */
    CompletableFuture<Cell> compareAndSet(
            String key, @Nullable String expected, @Nullable String value, @Nullable Duration keep);

    /** Runs {@code onChange} soon after each change of the cell, until the watch is closed. A call may be missed. */
    Watch watch(String key, Runnable onChange);

    /** Returns some of the present cells whose keys start with {@code prefix}, one page at a time, as {@link Store#list} does. */
    CompletableFuture<Page<Cell>> list(String prefix, @Nullable String cursor);

    /** A subscription to one cell. */
    interface Watch extends AutoCloseable {
        @Override
        void close();
    }
}
