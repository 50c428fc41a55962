package dev.baton.spring.internal.transaction;

import dev.baton.spi.AcquireHook;
import dev.baton.spring.internal.advice.HoldScope;
import dev.baton.spring.internal.advice.ThreadHold;

/**
 * Relates a new hold to its caller's transaction. The advice of {@code @WithLock} calls the methods that are declared
 * here, and the injected Baton calls those of the hook. The defaults serve an application without spring-tx.
 */
public interface TransactionRule extends AcquireHook {
    @Override
    default void beforeAcquire(String name) {
        HoldScope.refuseWaitForItself(name);
    }

    /** Prepares the database at start-up, for a method with these settings. */
    default void prepare(TransactionSettings settings) {}

    /** Tells whether this thread has a transaction or entities, so that a method must not move to another thread. */
    default boolean isThreadBound() {
        return false;
    }

    /**
     * Decides, before the wait, what a method's hold will be to the caller's transaction.
     *
     * @throws dev.baton.spring.LockInTransactionException if the method could read rows from before its hold
     */
    default Placement place(String name, TransactionSettings settings, boolean reenters) {
        return Placement.INDEPENDENT;
    }

    /** Carries out that decision once the lock is held. Returns what to run on this thread when the method returns. */
    default Runnable apply(Placement placement, ThreadHold entered, SharedHold shared) {
        return () -> {};
    }
}
