package dev.baton;

import org.jspecify.annotations.Nullable;

/** The store cannot answer, or may not grant yet. This says nothing about whether the lock is free. */
public class StoreUnavailableException extends StoreException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public StoreUnavailableException(String message) {
        super(message, null);
    }

    /** Creates the exception with the client's own error as its cause. */
    public StoreUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
