package dev.baton.zookeeper.internal.queue;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Limits the creations of claims that are in flight. A session's requests are served in order, so a renewal would
 * otherwise have to wait behind a whole burst. The names that have claims to send take turns.
 */
final class ClaimThrottle {
    private static final int MAX_IN_FLIGHT = 128;

    private final Set<QueueDirectory> ready = new LinkedHashSet<>();
    private int inFlight;
    private long lastCreated = System.nanoTime();

    /** Lets a directory send its claims as soon as there is room. */
    void schedule(QueueDirectory directory) {
        ready.add(directory);
        while (inFlight < MAX_IN_FLIGHT && !ready.isEmpty()) {
            QueueDirectory next = ready.iterator().next();
            ready.remove(next);
            if (next.sendNext()) {
                ready.add(next);
            }
        }
    }

    void sent() {
        inFlight++;
    }

    void answered(boolean created) {
        inFlight--;
        if (created) {
            lastCreated = System.nanoTime();
        }
    }

    /** Returns for how many nanoseconds a claim that was made at this time has waited while no other was created. */
    long stalledFor(long made) {
        long now = System.nanoTime();
        return Math.min(now - made, now - lastCreated);
    }

    /** Called only while no request is in flight. See {@link Claims#recover}. */
    void reset() {
        inFlight = 0;
    }
}
