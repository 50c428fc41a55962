package dev.baton.spring;

/**
 * A lock was refused because the thread could still see rows from before it had the lock. Its open transaction has an old
 * snapshot, or its JPA session has entities that cannot be refreshed. The message says what to change.
 */
public final class LockInTransactionException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public LockInTransactionException(String message) {
        super(message);
    }
}
