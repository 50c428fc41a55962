package dev.baton.internal.engine;

import dev.baton.DeadlockException;
import dev.baton.StoreException;
import dev.baton.internal.claims.HoldOwner;
import dev.baton.internal.claims.Waiter;
import dev.baton.internal.codec.Label;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.spi.Store;
import dev.baton.support.PeriodicTask;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/**
 * Breaks cycles of threads, in any processes, in which each thread holds a lock and waits for the lock of the next.
 *
 * <p>When a thread has waited for a second while it holds something, the labels of its claims say what it waits for, and
 * its client starts to search the {@link WaitGraph}. Every member of a cycle finds the cycle and keeps its labels fresh.
 * Only the member with the greatest wait id fails its own wait. It does so only after all the others have shown again
 * that they are still in the same wait. Labels arrive late, so a cycle that is seen once may never have existed.
 */
final class DeadlockDetector {
    static final long LONG_WAIT = TimeUnit.SECONDS.toNanos(1);
    private static final long SEARCH_INTERVAL = TimeUnit.MILLISECONDS.toNanos(400);

    private final ClientContext context;
    private final Store store;

    /** For each long wait, the first beat that was seen of each edge in the cycle that this wait may have to break. */
    private final Map<HoldOwner.LongWait, Map<String, Long>> waits = new ConcurrentHashMap<>();

    private final AtomicBoolean searching = new AtomicBoolean();
    private final PeriodicTask searches;
    private final Runnable search = this::search;

    DeadlockDetector(ClientContext context, Store store) {
        this.context = context;
        this.store = store;
        this.searches = new PeriodicTask(
                context.scheduler()::schedule, () -> !waits.isEmpty(), () -> SEARCH_INTERVAL, this::startSearch);
    }

    void watch(ThreadHolds holds, Waiter waiter) {
        HoldOwner.LongWait wait = new HoldOwner.LongWait(context.identity().nextId(), waiter);
        holds.owner.longWait = wait;
        holds.all().forEach(hold -> hold.state.refreshLabel());
        waits.put(wait, Map.of());
        searches.start();
    }

    void stopWatching(ThreadHolds holds) {
        HoldOwner.LongWait wait = holds.owner.longWait;
        if (wait != null) {
            holds.owner.longWait = null;
            waits.remove(wait);
        }
    }

    private void startSearch() {
        if (searching.compareAndSet(false, true)) {
            context.scheduler().alert(search);
        }
    }

    private void search() {
        try {
            WaitGraph graph = new WaitGraph(name -> context.calls().once(() -> store.inspect(name)));
            waits.forEach((wait, firstBeats) -> examine(wait, firstBeats, graph));
        } catch (StoreException | IllegalStateException unreachableOrClosed) {
            // The failure has been reported, and the next search starts over.
        } finally {
            searching.set(false);
        }
    }

    private void examine(HoldOwner.LongWait wait, Map<String, Long> firstBeats, WaitGraph graph) {
        Label.Stall start = wait.toStall(0);
        wait.inCycle = !graph.cycle(start, other -> true).isEmpty();
        List<WaitGraph.Edge> cycle = graph.cycle(start, other -> other.waitId().compareTo(wait.id) <= 0);
        Map<String, Long> beats = new HashMap<>();
        cycle.forEach(edge -> beats.put(edge.key(), edge.stall().beat()));
        if (!beats.keySet().equals(firstBeats.keySet())) {
            waits.replace(wait, beats); // This is a different cycle, so all of its members must show themselves again.
        } else if (!cycle.isEmpty()
                && firstBeats.entrySet().stream()
                        .allMatch(first -> beats.getOrDefault(first.getKey(), 0L) >= first.getValue() + 2)) {
            String edges = cycle.stream().map(WaitGraph.Edge::toString).collect(Collectors.joining("; "));
            wait.waiter.fail(() -> new DeadlockException(
                    "The wait for the " + wait.waiter.spec() + " was ended to break a deadlock: " + edges));
        }
    }
}
