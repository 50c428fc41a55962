package dev.baton.spring;

import dev.baton.spring.internal.transaction.AcquireMode;
import org.jspecify.annotations.Nullable;

/**
 * Says how locks from the injected {@link dev.baton.Baton} relate to transactions. Without these methods, such a lock joins
 * an open transaction where Baton can show that this is safe, and is refused elsewhere.
 */
public final class Transactions {
    private Transactions() {}

    /**
     * Runs {@code work}, whose locks join the open transaction without a check. Even once closed, their holds last until
     * the transaction ends, and it rolls back if one is lost. An async hold is allowed, but ends when it is closed.
     *
     * <p>The transaction may still see rows from before the lock. Read the rows that the lock guards with a locking read,
     * such as {@code SELECT ... FOR UPDATE}.
     */
    public static <T extends @Nullable Object, X extends Exception> T joining(Work<T, X> work) throws X {
        return run(AcquireMode.JOINING, work);
    }

    /**
     * Runs {@code work}, whose calls to Baton are independent of all transactions, as with {@link WithLock#guardsRows}
     * set to false. This does not change annotated methods that {@code work} calls.
     */
    public static <T extends @Nullable Object, X extends Exception> T guardingNoRows(Work<T, X> work) throws X {
        return run(AcquireMode.GUARDING_NO_ROWS, work);
    }

    private static <T extends @Nullable Object, X extends Exception> T run(AcquireMode mode, Work<T, X> work) throws X {
        AcquireMode before = mode.set();
        try {
            return work.run();
        } finally {
            before.set();
        }
    }

    /** Code that takes locks. */
    @FunctionalInterface
    public interface Work<T extends @Nullable Object, X extends Exception> {
        /** Does the work. */
        T run() throws X;
    }
}
