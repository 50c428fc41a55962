package dev.baton;

import org.jspecify.annotations.Nullable;

/** The body of a {@link Batcher} threw a checked exception, which is the cause, or returned the wrong number of results. */
public final class BatchFailedException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public BatchFailedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
