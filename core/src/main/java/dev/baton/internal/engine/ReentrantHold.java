package dev.baton.internal.engine;

import dev.baton.internal.claims.HoldState;
import dev.baton.internal.runtime.Futures;
import dev.baton.support.Effects;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Counts the entries into one hold, and releases it when the last one is undone. A framework can keep the hold open with
 * entries of its own, which the user's {@code unlock()} cannot undo.
 */
final class ReentrantHold {
    final HoldState state;
    final @Nullable ThreadHolds owner;
    final List<ReentrantHold> asList = List.of(this);

    // Only the owning thread uses these two. See ThreadHolds.
    boolean lossReported;

    @Nullable
    ReentrantHold replaced;

    private int userEntries = 1;
    private int frameworkEntries;
    private @Nullable Runnable onUserDone;

    ReentrantHold(HoldState state, @Nullable ThreadHolds owner) {
        this.state = state;
        this.owner = owner;
    }

    boolean isValid() {
        return state.validNanos() > 0;
    }

    synchronized int userEntries() {
        return userEntries;
    }

    /** Adds an entry for the user. Returns false if the hold has been released. */
    synchronized boolean enter() {
        if (userEntries == 0 && frameworkEntries == 0) {
            return false;
        }
        userEntries = Math.incrementExact(userEntries);
        return true;
    }

    synchronized void enterForFramework() {
        frameworkEntries++;
    }

    synchronized void whenUserIsDone(Runnable action) {
        onUserDone = action;
    }

    /** Tells the framework, once, that the user has finished with this hold or knows that it is lost. */
    void userIsDone() {
        Runnable action;
        synchronized (this) {
            action = onUserDone;
            onUserDone = null;
        }
        if (action != null) {
            Effects.runSafely(action);
        }
    }

    /**
     * Undoes one entry, if there is one. A user may already have undone a handle's entry with {@code unlock()}.
     *
     * @param mayBlock whether listeners may be called on this thread
     * @return a future that completes when other processes can have the lock, if this gave it up
     */
    CompletableFuture<?> exit(boolean framework, boolean mayBlock) {
        boolean userDone;
        boolean last;
        synchronized (this) {
            if ((framework ? frameworkEntries : userEntries) == 0) {
                return Futures.DONE;
            }
            frameworkEntries -= framework ? 1 : 0;
            userEntries -= framework ? 0 : 1;
            userDone = userEntries == 0;
            last = userDone && frameworkEntries == 0;
        }
        if (userDone) {
            userIsDone();
        }
        if (!last) {
            state.validNanos(); // This makes a loss final, so that the caller can report it.
            return Futures.DONE;
        }
        if (owner != null) {
            owner.remove(this);
        }
        return state.release(mayBlock);
    }
}
