package dev.baton.redis;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.StoreUri.Address;
import io.lettuce.core.RedisURI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A Redis Cluster. A replica is elected only by a majority of the primaries that hold its own primary to have failed. So
 * a node is confirmed when a majority see it as a primary in good health: any election must then come later.
 */
final class Shards implements Topology, Poller.Electorate<List<ClusterNode>> {
    private final Session session;
    private final Listener listener;
    private final RedisURI like;
    private final List<Address> seeds;
    private final Layout layout;
    private final Poller<List<ClusterNode>> poller;
    private final Map<Address, Link> links = new HashMap<>();
    private final @Nullable Route[] routes;
    private List<ClusterNode> members = List.of();

    Shards(Session session, Listener listener, List<RedisURI> seeds) {
        this.session = session;
        this.listener = listener;
        this.like = seeds.get(0);
        this.seeds = seeds.stream()
                .map(seed -> new Address(seed.getHost(), seed.getPort()))
                .toList();
        this.layout = Layout.sharded(session.context.namespace());
        this.poller = new Poller<>(session, this, listener::updated);
        this.routes = new Route[layout.size()];
    }

    static Factory at(List<RedisURI> seeds) {
        return (session, listener) -> new Shards(session, listener, seeds);
    }

    private Link linkTo(Address address) {
        return links.computeIfAbsent(
                address, key -> new Link(session, Link.uriOf(key, like), listener, ServerInfo::requireSafe));
    }

    private Address endpointOf(ClusterNode node) {
        return node.endpoint(like.isSsl());
    }

    /** The primaries, and when they are not known or give no majority, every node that might know of others. */
    @Override
    public List<Link> voters() {
        boolean searching = members.isEmpty() || trouble() != null;
        Set<Address> addresses = new LinkedHashSet<>(searching ? seeds : List.of());
        members.stream().filter(node -> searching || node.isVoter()).forEach(node -> addresses.add(endpointOf(node)));
        return addresses.stream().map(this::linkTo).toList();
    }

    @Override
    public CompletableFuture<List<ClusterNode>> ask(Link voter) {
        return voter.ask(redis -> redis.clusterNodes()).handle((reply, error) -> {
            if (error == null) {
                return ClusterNode.parseAll(reply, voter.address);
            }
            throw Errors.reply(error).contains("cluster support disabled")
                    ? new StoreSetupException(voter + " is not a node of a Redis Cluster. Connect with redis://")
                    : Errors.explain(voter, error);
        });
    }

    @Override
    public boolean count(List<List<ClusterNode>> views, long askedAt) {
        Map<String, List<ClusterNode>> ballots = new HashMap<>();
        long voters = 0;
        for (List<ClusterNode> view : ClusterNode.atTheirPeersAddresses(views)) {
            long seen = view.stream().filter(ClusterNode::isVoter).count();
            // A seed that has left the cluster knows of no voter, and must not make this client forget the others.
            if (seen > 0 && seen >= voters) {
                voters = seen;
                members = view;
            }
            view.stream().filter(node -> node.isMyself() && node.isVoter()).forEach(me -> ballots.put(me.id(), view));
        }
        if (ballots.size() <= voters / 2) {
            return false;
        }
        Map<String, Integer> support = new HashMap<>();
        List<ClusterNode> sightings = ballots.values().stream()
                .flatMap(List::stream)
                .filter(node -> node.isVoter() && !node.isFailed())
                .toList();
        sightings.forEach(node -> support.merge(node.id(), 1, Integer::sum));
        long majority = voters / 2 + 1;
        assign(
                sightings.stream()
                        .filter(node -> support.getOrDefault(node.id(), 0) >= majority)
                        .toList(),
                askedAt);
        return true;
    }

    /** Views may differ on a slot that has just moved. The greatest epoch wins, and a wrong guess gets a redirection. */
    private void assign(List<ClusterNode> confirmed, long confirmedAt) {
        boolean moved = false;
        for (int bucket = 0; bucket < routes.length; bucket++) {
            ClusterNode owner = null;
            for (ClusterNode node : confirmed) {
                if (node.slots().get(Layout.slotOf(bucket)) && (owner == null || node.epoch() > owner.epoch())) {
                    owner = node;
                }
            }
            if (owner != null) {
                Route old = routes[bucket];
                Link link = linkTo(endpointOf(owner));
                moved |= old == null || !old.link().equals(link);
                routes[bucket] = new Route(link, confirmedAt);
            }
        }
        dropUnused();
        if (moved) {
            listener.moved();
        }
    }

    /** Closes the connections to seeds and former primaries, once they are idle. */
    private void dropUnused() {
        Set<Address> used = new LinkedHashSet<>();
        members.stream().filter(node -> node.flags().contains("master")).forEach(node -> used.add(endpointOf(node)));
        for (Route route : routes) {
            if (route != null) {
                used.add(route.link().address);
            }
        }
        for (Link link : new ArrayList<>(links.values())) {
            if (!used.contains(link.address) && link.silentFor(System.nanoTime()) == 0) {
                links.remove(link.address);
                link.drop(new StoreUnavailableException(link + " is no longer a primary"));
            }
        }
    }

    @Override
    public String noMajority() {
        return "No majority of the Redis Cluster's primaries answers";
    }

    @Override
    public Layout layout() {
        return layout;
    }

    @Override
    public @Nullable Route route(int bucket) {
        return routes[bucket];
    }

    @Override
    public Collection<Link> links() {
        return links.values();
    }

    @Override
    public @Nullable StoreException trouble() {
        return poller.trouble();
    }

    @Override
    public void hurry(long spacing) {
        poller.hurry(spacing);
    }

    @Override
    public void forget(int bucket) {
        routes[bucket] = null;
    }

    @Override
    public @Nullable Link named(String address) {
        return members.stream()
                .filter(node -> node.isAt(address))
                .findFirst()
                .map(node -> linkTo(endpointOf(node)))
                .orElse(null);
    }
}
