package dev.baton;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The right to a lock or to some permits, from the grant until it is closed or lost. */
public interface Hold extends AutoCloseable {

    /**
     * Returns the fencing token. An exclusive hold's token is greater than that of every earlier hold of its name.
     * Tokens exceed 2<sup>53</sup>, so carry them as strings in JSON and Lua.
     *
     * @throws IllegalStateException if this hold covers several names; use {@link #token(String)}
     */
    default long token() {
        Map<String, Long> tokens = tokens();
        if (tokens.size() != 1) {
            throw new IllegalStateException("This hold has a token for each of its names: call token(name)");
        }
        return tokens.values().iterator().next();
    }

    /** Returns the fencing token of one of this hold's names. */
    default long token(String name) {
        Long token = tokens().get(name);
        if (token == null) {
            throw new IllegalArgumentException("This hold does not cover that name");
        }
        return token;
    }

    /** Returns each name that this hold covers with its token, in the order in which they were taken. */
    Map<String, Long> tokens();

    /** Tells whether this hold excludes all others. Only then may its token be used at a fence. */
    boolean isExclusive();

    /**
     * Tells whether the hold is open and no conflicting hold can be valid. This reads a local deadline and does no I/O,
     * so it also works in a partition. Once false, it stays false.
     */
    default boolean isValid() {
        return !validFor().isZero();
    }

    /** Returns how long the hold stays valid if no further renewal succeeds: zero once it is lost or closed. */
    Duration validFor();

    /**
     * Runs {@code callback} once, on one of Baton's threads, if the hold is lost before it is released, or has been lost
     * already.
     */
    void onLost(Runnable callback);

    /**
     * Releases this hold. Closing it again does nothing. On return, the lock has gone to another caller or is free in the
     * store. While other processes wait, Baton may instead keep it for a few milliseconds at most, if a local thread is
     * expected straight back. If the store does not answer, the release is retried in the background.
     *
     * @throws LockLostException if the hold had been lost, so that the work done under it was not protected to its end
     * @throws IllegalMonitorStateException if the hold belongs to another thread
     */
    @Override
    void close();

    /**
     * Releases this hold as {@link #close} does, but does not wait for the store. The hold is invalid on return. The
     * future completes when {@code close()} would return, or fails with the exception that it would throw.
     *
     * <p>Baton's holds never block here. The default, for holds that you write yourself, calls {@code close()}.
     */
    default CompletableFuture<Void> closeAsync() {
        return CompletableFuture.runAsync(this::close, Runnable::run);
    }
}
