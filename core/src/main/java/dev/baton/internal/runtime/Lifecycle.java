package dev.baton.internal.runtime;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Tells whether a client is open. It closes in two steps: first new calls are refused, and later the store is left. */
public final class Lifecycle {
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final Set<Runnable> closeActions = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;

    public static IllegalStateException closedError() {
        return new IllegalStateException("This Baton is closed");
    }

    /** Returns a future that completes when the client begins to close. */
    public CompletableFuture<Void> closed() {
        return closed;
    }

    public boolean isClosed() {
        return closed.isDone();
    }

    /** Tells whether the connection to the store is gone. That comes after the grace time of the holders. */
    public boolean isStopped() {
        return stopped;
    }

    public void checkOpen() {
        if (isClosed()) {
            throw closedError();
        }
    }

    /** Registers an action that ends a wait when the client begins to close. The action must not block. */
    public void addCloseAction(Runnable action) {
        closeActions.add(action);
    }

    public void removeCloseAction(Runnable action) {
        closeActions.remove(action);
    }

    /** Refuses new calls and runs the close actions. Returns false if that has been done already. */
    public boolean close() {
        if (!closed.complete(null)) {
            return false;
        }
        closeActions.forEach(Runnable::run);
        return true;
    }

    public void stop() {
        stopped = true;
    }
}
