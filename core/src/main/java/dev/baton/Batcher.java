package dev.baton;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Hands concurrent calls for one name to one run of a body, under the exclusive lock of that name. A rush of orders for
 * one product then costs one transaction for each batch, and the batches grow with the rush. A lone call waits for nobody.
 *
 * <p>Calls are batched only with others on the same object, so create a batcher once and share it. The body runs on one of
 * Baton's threads, and sees no caller's transaction or thread-local values: put what it needs into the item.
 *
 * @param <I> what a caller hands in, such as an order
 * @param <R> what it gets back, such as a receipt
 */
public interface Batcher<I, R extends @Nullable Object> {

    /**
     * Queues the item, and returns its result. The wait limits only the time in the queue. Once the body has the item, the
     * call waits for the result, even if it is interrupted. If the body throws, every call of that batch throws the same
     * exception, and the batch is not repeated.
     *
     * @throws LockTimeoutException if the lock was still busy after {@code wait}; the body never saw the item
     * @throws StoreException if the store could not say; unless the body threw this, it never saw the item
     * @throws InterruptedException if the thread was interrupted in the queue; the body never saw the item
     * @throws LimitExceededException if too many calls are queued; the body never saw the item
     * @throws LockLostException if the hold was lost before the body ended
     * @throws BatchFailedException if the body threw a checked exception, or returned the wrong number of results
     * @throws IllegalStateException if this thread holds the lock, and so would wait for itself
     */
    R call(String name, I item, Duration wait) throws InterruptedException;

    /**
     * Does what {@link #call} does, without blocking. Cancelling the future, or completing it in any other way, takes the
     * item out of the queue if the body does not have it yet.
     */
    CompletableFuture<R> callAsync(String name, I item, Duration wait);

    /** Returns a new batcher whose body gets at most this many items at a time. The default is 500. */
    Batcher<I, R> withMaxBatchSize(int items);

    /** Returns a new batcher that queues at most this many calls, over all names. The default is 100,000. */
    Batcher<I, R> withMaxQueued(int calls);

    /** The work for one batch. */
    @FunctionalInterface
    interface Body<I, R extends @Nullable Object> {

        /**
         * Handles the items, which are in order of arrival. Report the failure of one item, such as "sold out", in its
         * result, because an exception fails them all.
         *
         * @param hold Baton closes it, and may use it for the next batch too
         * @return one result for each item, in the same order
         */
        List<R> run(String name, Hold hold, List<I> items) throws Exception;
    }
}
