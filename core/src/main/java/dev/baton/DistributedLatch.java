package dev.baton;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A gate that opens for all processes after a number of count-downs. The store keeps it until it opens, and then for the
 * {@linkplain BatonBuilder#latchRetention retention time}. A client that gives another count than the latch was created
 * with gets {@link CapacityMismatchException}.
 */
public interface DistributedLatch {

    /**
     * Counts down once, however often the request has to be sent. It keeps trying through an outage of any length, and does
     * nothing if the latch is open.
     */
    void countDown();

    /**
     * Counts down once, but gives up after {@code wait}, or after the request timeout if that is longer.
     *
     * @throws StoreUnavailableException if the store has not confirmed it by then; it may have counted all the same
     */
    void countDown(Duration wait);

    /** Does what {@link #countDown()} does, without blocking. If the future is cancelled, the call may still count. */
    CompletableFuture<Void> countDownAsync();

    /**
     * Waits for the count to reach zero.
     *
     * @return false if it is still above zero after {@code wait}
     * @throws LatchLostException if the latch is deleted, or the store forgets it, during the wait
     * @throws StoreUnavailableException if the store cannot say
     */
    boolean await(Duration wait) throws InterruptedException;

    /** Does what {@link #await} does, without blocking. Cancelling the future ends the wait. */
    CompletableFuture<Boolean> awaitAsync(Duration wait);

    /** Returns the number of count-downs that are still missing. */
    int count();

    /** Removes the latch, so that its name can be used for a new one. */
    void delete();
}
