package dev.baton.support;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Actions that are decided under a lock, or in a transaction, and must run after it. An action that throws is logged and
 * stops no other. This class is not thread-safe: add and {@link #take} under the lock, and run what you took outside it.
 */
public final class Effects {
    private static final Logger LOG = AsyncLogger.of(Effects.class);

    private @Nullable List<Runnable> actions;

    /** Starts with no actions. */
    public Effects() {}

    /** Adds an action after those that are there. */
    public void add(Runnable action) {
        if (actions == null) {
            actions = new ArrayList<>(4);
        }
        actions.add(action);
    }

    /** Removes all actions, and returns a task that runs them in order and never throws. */
    public Runnable take() {
        List<Runnable> taken = actions;
        if (taken == null) {
            return () -> {};
        }
        Runnable all = () -> {
            for (int i = 0; i < taken.size(); i++) {
                runSafely(taken.get(i));
            }
        };
        actions = null;
        return all;
    }

    /** Runs one action now, and logs whatever it throws. */
    public static void runSafely(Runnable action) {
        try {
            action.run();
        } catch (Throwable failure) {
            try {
                LOG.error("A task inside Baton failed. Baton goes on with its other work.", failure);
            } catch (Throwable heapIsFull) {
                // Nothing can be logged without memory, and the thread must live on.
            }
        }
    }
}
