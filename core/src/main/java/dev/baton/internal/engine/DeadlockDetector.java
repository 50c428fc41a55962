package dev.baton.internal.engine;

import dev.baton.DeadlockException;
import dev.baton.StoreException;
import dev.baton.internal.codec.Label;
import dev.baton.spi.Claim;
import dev.baton.spi.StoredClaim;
import dev.baton.support.Names;
import dev.baton.support.PeriodicTask;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds cycles of threads, in any processes, that each hold a lock and wait for the next one's.
 *
 * <p>A thread that has waited for a second while holding something becomes a suspect: the labels of its claims then say
 * what it waits for. Its client follows these labels from name to name. Every member of a cycle finds it, and keeps its
 * labels fresh. Only the member with the greatest wait id acts, and only after all the others have shown anew that they
 * are still in the same wait: labels are late, so a cycle seen once may never have existed all at one time.
 */
final class DeadlockDetector {
    static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);

    private static final long ROUND = TimeUnit.MILLISECONDS.toNanos(400);

    /** A long wait of a local thread that holds other locks. */
    static final class Suspect {
        final String id;
        final Waiter request;
        final LocalQueue line;
        volatile boolean inCycle;
        /** The first beat seen of each link, by claim and wait, in the cycle that this suspect may have to break. */
        Map<String, Long> firstBeats = Map.of();

        Suspect(String id, Waiter request, LocalQueue line) {
            this.id = id;
            this.request = request;
            this.line = line;
        }

        Label.Stall stall(long beat) {
            return new Label.Stall(id, request.want.name(), request.want.exclusive(), beat);
        }
    }

    /** A holder that is itself waiting. */
    private record Link(Claim held, Label label, Label.Stall stall) {
        String key() {
            return held.id() + " " + stall.waitId();
        }

        @Override
        public String toString() {
            return Names.escape(label.owner().toString()) + " holds " + Names.quote(held.name()) + " and waits for "
                    + Names.quote(stall.name());
        }
    }

    private record Path(Link last, @Nullable Path before) {}

    private final LockEngine engine;
    private final Set<Suspect> suspects = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean searching = new AtomicBoolean();
    private final PeriodicTask rounds;

    DeadlockDetector(LockEngine engine) {
        this.engine = engine;
        this.rounds =
                new PeriodicTask(engine.scheduler::schedule, () -> !suspects.isEmpty(), () -> ROUND, this::startSearch);
    }

    void suspect(ThreadHolds holds, Waiter request, LocalQueue line) {
        Suspect suspect = new Suspect(engine.identity.nextId(), request, line);
        holds.announce(suspect);
        suspects.add(suspect);
        rounds.start();
    }

    void clear(ThreadHolds holds) {
        Suspect suspect = holds.suspect;
        if (suspect != null) {
            holds.suspect = null;
            suspects.remove(suspect);
        }
    }

    private void startSearch() {
        if (searching.compareAndSet(false, true)) {
            engine.scheduler.alert(() -> {
                try {
                    Map<String, List<StoredClaim>> seen = new HashMap<>();
                    suspects.forEach(suspect -> examine(suspect, seen));
                } catch (StoreException | IllegalStateException unreachableOrClosed) {
                    // The failure has been reported, and the next round starts over.
                } finally {
                    searching.set(false);
                }
            });
        }
    }

    private void examine(Suspect suspect, Map<String, List<StoredClaim>> seen) {
        suspect.inCycle = !cycle(suspect, seen, link -> true).isEmpty();
        List<Link> mine = cycle(suspect, seen, link -> link.stall().waitId().compareTo(suspect.id) <= 0);
        Map<String, Long> firstBeats = new HashMap<>();
        boolean confirmed = !mine.isEmpty();
        for (Link link : mine) {
            long first =
                    suspect.firstBeats.getOrDefault(link.key(), link.stall().beat());
            firstBeats.put(link.key(), first);
            confirmed &= link.stall().beat() >= first + 2;
        }
        if (!firstBeats.keySet().equals(suspect.firstBeats.keySet())) {
            // A different cycle: its members must all prove themselves from now on.
            mine.forEach(link -> firstBeats.put(link.key(), link.stall().beat()));
        } else if (confirmed) {
            String links = String.join("; ", mine.stream().map(Link::toString).toList());
            suspect.line.withdraw(
                    suspect.request,
                    () -> new DeadlockException(
                            "The wait for the " + suspect.request.want + " was ended to break a deadlock: " + links));
        }
        suspect.firstBeats = firstBeats;
    }

    /** Returns a shortest cycle through the suspect, starting with it, or nothing. */
    private List<Link> cycle(Suspect suspect, Map<String, List<StoredClaim>> seen, Predicate<Link> eligible) {
        Set<String> visited = new HashSet<>();
        Deque<Path> frontier = new ArrayDeque<>();
        blockers(suspect.stall(0), seen).forEach(link -> frontier.add(new Path(link, null)));
        for (Path path = frontier.poll(); path != null; path = frontier.poll()) {
            Label.Stall stall = path.last().stall();
            if (stall.waitId().equals(suspect.id)) {
                List<Link> cycle = new ArrayList<>();
                for (Path part = path.before(); part != null; part = part.before()) {
                    cycle.add(0, part.last());
                }
                cycle.add(0, path.last());
                return cycle;
            }
            if (eligible.test(path.last()) && visited.add(stall.waitId())) {
                for (Link next : blockers(stall, seen)) {
                    frontier.add(new Path(next, path));
                }
            }
        }
        return List.of();
    }

    /** A writer waits for every holder. So does a reader, through any writer in the queue, but else for none. */
    private List<Link> blockers(Label.Stall stall, Map<String, List<StoredClaim>> seen) {
        List<StoredClaim> queue =
                seen.computeIfAbsent(stall.name(), name -> engine.calls.once(() -> engine.store.inspect(name)));
        if (!stall.exclusive()
                && queue.stream()
                        .allMatch(stored ->
                                stored.claim().weight() < stored.claim().capacity())) {
            return List.of();
        }
        List<Link> links = new ArrayList<>();
        for (StoredClaim stored : queue) {
            Label label = stored.grant() == 0 ? null : Label.read(stored.claim().label());
            if (label != null && label.stall() != null) {
                links.add(new Link(stored.claim(), label, label.stall()));
            }
        }
        return links;
    }
}
