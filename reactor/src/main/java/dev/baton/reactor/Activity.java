package dev.baton.reactor;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/** Counts what is still running under one hold. The hold is released when the count has reached zero, which is final. */
final class Activity {
    /** Starts at one for the body itself. */
    private final AtomicInteger count = new AtomicInteger(1);

    private final Runnable onIdle;

    Activity(Runnable onIdle) {
        this.onIdle = onIdle;
    }

    /** Enters the activity of the innermost hold in this context, and returns it. Returns null if that is not possible. */
    static @Nullable Activity enter(ContextView context) {
        Activity activity = context.getOrDefault(Activity.class, null);
        return activity != null && activity.enter() ? activity : null;
    }

    /** Returns false if the count has already reached zero. Otherwise {@link #exit} must follow. */
    boolean enter() {
        return count.getAndUpdate(now -> now == 0 ? 0 : now + 1) > 0;
    }

    void exit() {
        if (count.decrementAndGet() == 0) {
            onIdle.run();
        }
    }

    /** Runs the task, and delays the release until it returns. Does nothing if the release has begun. */
    void run(Runnable task) {
        if (enter()) {
            try {
                task.run();
            } finally {
                exit();
            }
        }
    }
}
