package dev.baton;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Someone else still had the lock when the wait was over. The store is working. The message names the lock but not its
 * holder, so it tells a web client nothing about your hosts.
 */
public final class LockTimeoutException extends BatonException {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final transient @Nullable Owner holder;

    /** Creates the exception for the lock of this name, with the holder if one is known. */
    public LockTimeoutException(String name, String message, @Nullable Owner holder) {
        super(message, null);
        this.name = name;
        this.holder = holder;
    }

    /** Creates the exception with an empty name. */
    public LockTimeoutException(String message, @Nullable Owner holder) {
        this("", message, holder);
    }

    /** Returns the name that was busy. For a multi-lock, it is the first name that could not be taken. */
    public String name() {
        return name;
    }

    /** Returns who had the lock, or one of its holders, if the store could tell. */
    public Optional<Owner> holder() {
        return Optional.ofNullable(holder);
    }
}
