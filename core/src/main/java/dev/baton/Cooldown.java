package dev.baton;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Lets one call pass per period, across all processes. It guards against a double click or a repeated message.
 *
 * <p>The period runs by the store's clock, from the call that passed. Nothing has to be released, and the store keeps
 * nothing once the period is over. A cooldown is not a lock: work that lasts longer than the period can overlap the next.
 */
public interface Cooldown {

    /**
     * Starts the period, unless one is running. If the call fails, Baton takes its start back in the background.
     *
     * @return true if this call started it
     * @throws StoreUnavailableException if the store cannot say
     */
    boolean tryStart();

    /** Does what {@link #tryStart} does, without blocking. If the future is cancelled, its start is undone. */
    CompletableFuture<Boolean> tryStartAsync();

    /**
     * Ends the caller's own period early, so that work that has failed can be tried again. It never ends a period that
     * somebody else started later.
     *
     * <p>The caller's own period is the one that was started through this object, on any thread. If this object is new, or
     * has started several periods, it is the last one that this thread started with {@link #tryStart}. So code that
     * changes threads needs one object for each attempt.
     *
     * @return false if the caller has started no period, or if a later one is running
     */
    boolean reset();

    /** Does what {@link #reset} does, without blocking. */
    CompletableFuture<Boolean> resetAsync();

    /**
     * Returns how much of the running period was left when this object last refused a call, or zero if it has refused
     * none. It does no I/O, and suits a {@code Retry-After} header.
     */
    Duration retryAfter();

    /**
     * Ends the running period, whoever started it.
     *
     * @return whether one was running
     */
    boolean delete();
}
