package dev.baton.spring;

import dev.baton.spring.internal.transaction.Joining;
import org.jspecify.annotations.Nullable;

/** Takes locks from the injected {@link dev.baton.Baton} inside a transaction that is already open. */
public final class Transactions {
    private Transactions() {}

    /**
     * Runs {@code work}, whose locks join the open transaction instead of being refused. Even once closed, their holds
     * last until the transaction completes, and it rolls back if one is lost. An async hold is allowed, but ends when it
     * is closed. Without a transaction this changes nothing.
     *
     * <p>Joining does not refresh what the transaction has already seen. Whatever the lock protects must be read with a
     * locking read, or for the first time and at {@code READ COMMITTED}.
     */
    public static <T extends @Nullable Object, X extends Exception> T joining(Work<T, X> work) throws X {
        boolean before = Joining.set(true);
        try {
            return work.run();
        } finally {
            Joining.set(before);
        }
    }

    /** Code that takes locks. */
    @FunctionalInterface
    public interface Work<T extends @Nullable Object, X extends Exception> {
        /** Does the work. */
        T run() throws X;
    }
}
