package dev.baton.internal.engine;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tenures of one thread on one client, lost ones included until it releases them. Only that thread changes them. */
final class ThreadHolds {
    final Thread thread = Thread.currentThread();

    /** This thread's present wait, once it has lasted long enough to be part of a deadlock. */
    volatile DeadlockDetector.@Nullable Suspect suspect;

    private final LockEngine engine;
    private final Map<String, HoldState> exclusive = new HashMap<>(2);
    private final Map<String, HoldState> shared = new HashMap<>(2);

    private ThreadHolds(LockEngine engine) {
        this.engine = engine;
    }

    /** The thread keeps the result only while it holds something, so that pooled threads retain nothing. */
    static ThreadHolds ofCurrentThread(LockEngine engine) {
        ThreadHolds holds = engine.threadHolds.get();
        if (holds == null) {
            engine.threadHolds.remove(); // get() has made an entry.
            return new ThreadHolds(engine);
        }
        return holds;
    }

    @Nullable
    HoldState find(String name, boolean exclusively) {
        return (exclusively ? exclusive : shared).get(name);
    }

    /** Has the keeper visit this thread's claims, and so tell other processes what it waits for. */
    void announce(DeadlockDetector.Suspect wait) {
        suspect = wait;
        exclusive.values().forEach(HoldState::callForKeeper);
        shared.values().forEach(HoldState::callForKeeper);
    }

    boolean isEmpty() {
        return exclusive.isEmpty() && shared.isEmpty();
    }

    HoldState add(HoldState tenure) {
        (tenure.want.exclusive() ? exclusive : shared).put(tenure.want.name(), tenure);
        engine.threadHolds.set(this);
        return tenure;
    }

    void remove(HoldState tenure) {
        (tenure.want.exclusive() ? exclusive : shared).remove(tenure.want.name());
        if (isEmpty()) {
            engine.threadHolds.remove();
        }
    }
}
