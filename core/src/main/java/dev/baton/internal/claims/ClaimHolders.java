package dev.baton.internal.claims;

import dev.baton.internal.codec.Fields;
import dev.baton.internal.codec.Label;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Moment;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * The holds on one claim, oldest first, and the label that describes them to other processes. A claim has several holds
 * when readers share it, or when a writer has also taken the read lock.
 */
final class ClaimHolders {
    /** How often a label is refreshed while one of its holders seems to be in a deadlock. */
    private static final long BEAT_INTERVAL = TimeUnit.MILLISECONDS.toNanos(250);

    private final ClientIdentity identity;
    private final OrderedSet<HoldState> holds = new OrderedSet<>();
    private List<HoldOwner.LongWait> waitsInLabel = List.of();

    ClaimHolders(ClientIdentity identity) {
        this.identity = identity;
    }

    void add(HoldState hold) {
        holds.add(hold);
    }

    void remove(HoldState hold) {
        holds.remove(hold);
    }

    boolean contains(HoldState hold) {
        return holds.contains(hold);
    }

    void clear() {
        holds.clear();
    }

    int size() {
        return holds.size();
    }

    HoldState first() {
        return holds.first();
    }

    List<HoldState> copy() {
        return List.copyOf(holds);
    }

    boolean anyBesides(Thread thread) {
        return holds.stream().anyMatch(hold -> hold.owner == null || !hold.owner.thread.equals(thread));
    }

    /** Returns the label for a request that is about to be sent. It names the holder, or else the first waiter. */
    String label(LockSpec spec, int pass, long beat, WaiterList waiters, boolean showQueue, Moment now) {
        Iterator<Waiter> queue = waiters.iterator();
        int queued = waiters.size();
        String thread = holds.isEmpty() ? "" : first().threadName;
        if (holds.isEmpty() && queue.hasNext()) {
            thread = queue.next().threadName;
            queued--;
        }
        List<String> queuedThreads = new ArrayList<>();
        long queuedNanos = 0;
        while (showQueue && queue.hasNext() && queuedThreads.size() < Label.MAX_QUEUED_THREADS) {
            Waiter waiter = queue.next();
            queuedThreads.add(waiter.threadName);
            queuedNanos = Math.max(queuedNanos, now.since(waiter.start));
        }
        waitsInLabel = longWaits();
        String label = identity.label(new Label(
                identity.owner(thread),
                holds.isEmpty() ? spec.kind() : first().spec.kind(),
                pass,
                showQueue ? queued : 0,
                queuedThreads,
                TimeUnit.NANOSECONDS.toMillis(queuedNanos),
                waitsInLabel.isEmpty()
                        ? List.of()
                        : waitsInLabel.stream().map(wait -> wait.toStall(beat)).toList()));
        // The store sees only the fixed capacity of a resizable semaphore, so operators get the real numbers here.
        return spec.reserved() == 0
                ? label
                : new Fields.Writer(label)
                        .add("m", spec.weight())
                        .add("c", spec.capacity() - spec.reserved())
                        .toString();
    }

    boolean showsLongWait() {
        return !waitsInLabel.isEmpty();
    }

    /** Tells whether other processes need fresh information on what the holding threads wait for. */
    boolean isLabelOutdated(long labelAgeNanos) {
        List<HoldOwner.LongWait> waits = longWaits();
        return !waits.equals(waitsInLabel)
                || (labelAgeNanos >= BEAT_INTERVAL && waits.stream().anyMatch(wait -> wait.inCycle));
    }

    private List<HoldOwner.LongWait> longWaits() {
        Set<HoldOwner.LongWait> waits = null;
        for (HoldState hold : holds) {
            HoldOwner.LongWait wait = hold.owner == null ? null : hold.owner.longWait;
            if (wait != null) {
                waits = waits == null ? new LinkedHashSet<>() : waits;
                waits.add(wait);
            }
        }
        return waits == null ? List.of() : List.copyOf(waits);
    }
}
