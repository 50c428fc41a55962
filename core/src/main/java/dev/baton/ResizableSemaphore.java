package dev.baton;

/**
 * A semaphore whose capacity is kept in the store, so that any process can change it while permits are held. Each
 * acquisition reads the capacity, which makes it slower than a semaphore with a fixed capacity.
 *
 * <p>A request for more permits than the capacity waits for the capacity to grow. Using one name for both kinds of semaphore
 * at the same time gives {@link CapacityMismatchException}.
 */
public interface ResizableSemaphore extends DistributedSemaphore {

    /** Returns the capacity that was last set, or else the initial one. */
    int capacity();

    /**
     * Changes the capacity for all processes. Holders keep their permits, and from now on a request is granted only if it
     * fits the new capacity beside them. Requests that are waiting join the queue again, so their order may change.
     *
     * @param capacity zero lets nobody in
     */
    void setCapacity(int capacity);

    /** Removes the capacity from the store, so that the initial one applies again. */
    void resetCapacity();
}
