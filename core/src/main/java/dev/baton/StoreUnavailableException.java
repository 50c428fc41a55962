package dev.baton;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The store cannot answer, or may not grant yet. This says nothing about whether the lock is free. */
public class StoreUnavailableException extends StoreException {
    private static final long serialVersionUID = 1L;

    private final @Nullable Duration retryAfter;

    /** Creates the exception. */
    public StoreUnavailableException(String message) {
        this(message, null, null);
    }

    /** Creates the exception with the client's own error as its cause. */
    public StoreUnavailableException(String message, @Nullable Throwable cause) {
        this(message, cause, null);
    }

    /** Creates the exception with the time after which a new try can succeed, if that is known. */
    public StoreUnavailableException(String message, @Nullable Throwable cause, @Nullable Duration retryAfter) {
        super(message, cause);
        this.retryAfter = retryAfter;
    }

    /** Returns the least time until the store grants again, if it has paused after a restart or a failover. */
    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}
