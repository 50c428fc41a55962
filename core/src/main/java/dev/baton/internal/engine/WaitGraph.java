package dev.baton.internal.engine;

import dev.baton.internal.codec.Label;
import dev.baton.spi.Claim;
import dev.baton.spi.StoredClaim;
import dev.baton.support.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Shows which holders wait for which names, as their labels say. It reads each name from the store at most once. */
final class WaitGraph {
    /** A holder that is itself waiting. */
    record Edge(Claim held, Label label, Label.Stall stall) {
        String key() {
            return held.id() + " " + stall.waitId();
        }

        @Override
        public String toString() {
            return Names.escape(label.owner().toString()) + " holds " + Names.quote(held.name()) + " and waits for "
                    + Names.quote(stall.name());
        }
    }

    private record Path(Edge last, @Nullable Path before) {}

    private final Function<String, List<StoredClaim>> inspect;
    private final Map<String, List<StoredClaim>> queues = new HashMap<>();

    WaitGraph(Function<String, List<StoredClaim>> inspect) {
        this.inspect = inspect;
    }

    /** Returns a shortest cycle that starts with this wait and passes only eligible waits, or an empty list. */
    List<Edge> cycle(Label.Stall start, Predicate<Label.Stall> eligible) {
        Set<String> visited = new HashSet<>();
        Deque<Path> frontier = new ArrayDeque<>();
        blockers(start).forEach(edge -> frontier.add(new Path(edge, null)));
        for (Path path = frontier.poll(); path != null; path = frontier.poll()) {
            Label.Stall stall = path.last().stall();
            if (stall.waitId().equals(start.waitId())) {
                List<Edge> cycle = new ArrayList<>();
                for (Path part = path.before(); part != null; part = part.before()) {
                    cycle.add(0, part.last());
                }
                cycle.add(0, path.last());
                return cycle;
            }
            if (eligible.test(stall) && visited.add(stall.waitId())) {
                for (Edge next : blockers(stall)) {
                    frontier.add(new Path(next, path));
                }
            }
        }
        return List.of();
    }

    /** A writer waits for every holder. A reader does so too if a writer is in the queue, and otherwise for nobody. */
    private List<Edge> blockers(Label.Stall stall) {
        List<StoredClaim> queue = queues.computeIfAbsent(stall.name(), inspect);
        if (!stall.exclusive()
                && queue.stream().map(StoredClaim::claim).allMatch(claim -> claim.weight() < claim.capacity())) {
            return List.of();
        }
        List<Edge> edges = new ArrayList<>();
        for (StoredClaim stored : queue) {
            if (stored.grant() != 0) {
                Label label = Label.read(stored.claim().label());
                label.stalls().forEach(other -> edges.add(new Edge(stored.claim(), label, other)));
            }
        }
        return edges;
    }
}
