package dev.baton;

import java.time.Duration;

/**
 * Receives the events of one {@link Baton}, for metrics and logs. Reentrant acquisitions are not reported.
 *
 * <p>An event that a blocking call causes is delivered on the caller's thread. Other events are delivered on background
 * threads that neither renew leases nor do I/O. A slow listener therefore delays callers but never loses a hold. If it
 * falls far behind, it misses events. An exception from a listener is logged and changes nothing.
 */
public interface BatonListener {
    /** A hold began after this wait. */
    default void acquired(String name, LockKind kind, Duration waited) {}

    /** A call gave up because someone else had the lock. A job that skips its tick is not reported. */
    default void timedOut(String name, LockKind kind, Duration waited) {}

    /** A hold was released while it was still valid. */
    default void released(String name, LockKind kind, Duration held) {}

    /** A hold was lost. */
    default void lost(String name, LockKind kind, Duration held, LossReason reason) {}

    /** A batcher ran its body for this many items. */
    default void batchRan(String name, int size, Duration took, boolean failed) {}

    /** A request to the store failed or got no answer. */
    default void storeFailed(StoreUnavailableException failure) {}
}
