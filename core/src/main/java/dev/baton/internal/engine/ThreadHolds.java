package dev.baton.internal.engine;

import dev.baton.LockLostException;
import dev.baton.internal.claims.HoldOwner;
import dev.baton.internal.claims.HoldState;
import dev.baton.internal.claims.LockSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The holds of one thread on one client. Only that thread uses this object.
 *
 * <p>A lost hold stays here until it is released, so that {@code unlock()} can report the loss. But code often skips the
 * release of a lost hold, and a pooled thread must not be stuck with it. So only the next call for that name hears of the
 * loss, and the calls after that start a new hold.
 */
final class ThreadHolds {
    private static final int FIRST_CLEAN_UP = 1024;
    private static final long KEEP_LOST_HOLDS = TimeUnit.MINUTES.toNanos(1);

    final HoldOwner owner = new HoldOwner();
    private final ThreadLocal<ThreadHolds> home;
    private final Map<String, ReentrantHold> exclusive = new HashMap<>(2);
    private final Map<String, ReentrantHold> shared = new HashMap<>(2);
    private int nextCleanUp = FIRST_CLEAN_UP;

    private ThreadHolds(ThreadLocal<ThreadHolds> home) {
        this.home = home;
    }

    /** The thread keeps the result only while it holds something, so that pooled threads retain nothing. */
    static ThreadHolds ofCurrentThread(ThreadLocal<ThreadHolds> home) {
        ThreadHolds holds = home.get();
        if (holds == null) {
            home.remove(); // get() has made an entry.
            return new ThreadHolds(home);
        }
        return holds;
    }

    boolean isEmpty() {
        return exclusive.isEmpty() && shared.isEmpty();
    }

    /** Returns the hold of this name and mode, even if it is lost. */
    @Nullable
    ReentrantHold find(String name, boolean exclusively) {
        return (exclusively ? exclusive : shared).get(name);
    }

    /**
     * Returns the hold that a new call can re-enter, or null.
     *
     * @param call all that the call asks for. One exception reports the loss of any of these names
     * @throws LockLostException if the hold is lost and no call has heard of that yet
     */
    @Nullable
    ReentrantHold findValid(String name, boolean exclusively, List<LockSpec> call) {
        ReentrantHold hold = find(name, exclusively);
        if (hold == null || hold.isValid()) {
            return hold;
        }
        if (hold.lossReported) {
            hold.state.release(true); // Its claim would otherwise keep the new one waiting until it expires.
            return null;
        }
        for (LockSpec spec : call) {
            noteLossReported(exclusive.get(spec.name()));
            noteLossReported(shared.get(spec.name()));
        }
        throw hold.state.lostError(", and this thread has not released it. Always call unlock() or close(), even when"
                + " isHeldByCurrentThread() is false. The next call on this thread takes the lock anew.");
    }

    private static void noteLossReported(@Nullable ReentrantHold hold) {
        if (hold != null && !hold.isValid()) {
            hold.lossReported = true;
            hold.userIsDone();
        }
    }

    /** Adds a new hold. A lost hold of the same name comes back afterwards, in case its release is still to come. */
    ReentrantHold add(HoldState state) {
        if (exclusive.size() + shared.size() >= nextCleanUp) {
            forgetOldLosses();
        }
        ReentrantHold hold = new ReentrantHold(state, this);
        home.set(this);
        hold.replaced = mapOf(hold).put(state.spec().name(), hold);
        if (hold.replaced != null) {
            hold.replaced.replaced = null;
        }
        return hold;
    }

    /** Code that never releases its expired holds must not fill the heap with them. */
    private void forgetOldLosses() {
        for (ReentrantHold hold : all()) {
            if (hold.state.endedBefore(KEEP_LOST_HOLDS)) {
                hold.userIsDone();
                mapOf(hold).remove(hold.state.spec().name());
            }
        }
        nextCleanUp = Math.max(FIRST_CLEAN_UP, 2 * (exclusive.size() + shared.size()));
    }

    void remove(ReentrantHold hold) {
        String name = hold.state.spec().name();
        ReentrantHold current = mapOf(hold).get(name);
        if (current == hold && hold.replaced != null) {
            mapOf(hold).put(name, hold.replaced);
        } else if (current == hold) {
            mapOf(hold).remove(name);
        } else if (current != null && current.replaced == hold) {
            current.replaced = null;
        }
        if (current == hold && isEmpty()) {
            home.remove();
        }
    }

    List<ReentrantHold> all() {
        return Stream.concat(exclusive.values().stream(), shared.values().stream())
                .toList();
    }

    private Map<String, ReentrantHold> mapOf(ReentrantHold hold) {
        return hold.state.spec().exclusive() ? exclusive : shared;
    }
}
