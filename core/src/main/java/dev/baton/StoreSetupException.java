package dev.baton;

import org.jspecify.annotations.Nullable;

/**
 * The store cannot be used until someone changes something: a password, a right, a table or a setting. Waiting would not
 * help, so even untimed calls throw this at once.
 */
public final class StoreSetupException extends StoreException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. The message should say what to change. */
    public StoreSetupException(String message) {
        super(message, null);
    }

    /** Creates the exception with the client's own error as its cause. */
    public StoreSetupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
