package dev.baton;

import org.jspecify.annotations.Nullable;

/**
 * The store gave no answer that Baton can use. This says nothing about whether the lock is free. Trying again may help
 * after a {@link StoreUnavailableException}, but not after a {@link StoreSetupException}.
 */
public abstract class StoreException extends BatonException {
    private static final long serialVersionUID = 1L;

    StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
