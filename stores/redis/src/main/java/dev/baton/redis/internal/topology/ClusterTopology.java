package dev.baton.redis.internal.topology;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.ServerInfo;
import dev.baton.support.StoreUri.Address;
import io.lettuce.core.RedisURI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A Redis Cluster. A replica is elected only by a majority of the primaries, and only if they see its own primary as
 * failed. So a node is confirmed when a majority see it as a healthy primary: any election must then come later.
 */
public final class ClusterTopology extends MonitoredTopology<List<ClusterNode>> {
    private final RedisURI settings;
    private final List<Address> seeds;
    private final Map<Address, Endpoint> endpoints = new HashMap<>();
    private final @Nullable Route[] routes = new Route[layout().size()];
    private List<ClusterNode> members = List.of();

    /** The first seed gives the login and TLS settings.  */
    public ClusterTopology(RedisRuntime runtime, Listener listener, List<RedisURI> seeds) {
        super(runtime, listener, KeyLayout.sharded(runtime.context.namespace()));
        this.settings = seeds.get(0);
        this.seeds = seeds.stream().map(Endpoint::addressOf).toList();
    }

    private Endpoint endpointAt(Address address) {
        return endpoints.computeIfAbsent(
                address, key -> new Endpoint(runtime, key, settings, listener, ServerInfo::requireSafe));
    }

    /** Certificates are issued for names, so with TLS a node is reached by its host name if it has one. */
    private Address addressOf(ClusterNode node) {
        return settings.isSsl() && !node.hostname().isEmpty()
                ? new Address(node.hostname(), node.address().port())
                : node.address();
    }

    /** Returns the primaries. If they are unknown or give no majority, returns every node that might know of others. */
    @Override
    List<Endpoint> voters() {
        boolean searching = members.isEmpty() || failure() != null;
        Set<Address> addresses = new LinkedHashSet<>(searching ? seeds : List.of());
        members.stream().filter(node -> searching || node.isVoter()).forEach(node -> addresses.add(addressOf(node)));
        return addresses.stream().map(this::endpointAt).toList();
    }

    @Override
    CompletableFuture<List<ClusterNode>> ask(Endpoint voter) {
        return voter.send(redis -> redis.clusterNodes()).handle((reply, error) -> {
            if (error == null) {
                return ClusterNode.parseAll(reply, voter.address);
            }
            throw Errors.reply(error).contains("cluster support disabled")
                    ? new StoreSetupException(voter + " is not a node of a Redis Cluster. Connect with redis://")
                    : Errors.explain(voter, error);
        });
    }

    @Override
    boolean count(List<List<ClusterNode>> views, long askedAt) {
        Map<String, List<ClusterNode>> viewByVoter = new HashMap<>();
        long voters = 0;
        for (List<ClusterNode> view : ClusterNode.atTheirPeersAddresses(views)) {
            long seen = view.stream().filter(ClusterNode::isVoter).count();
            // A seed that has left the cluster knows of no voter, and must not make this client forget the others.
            if (seen > 0 && seen >= voters) {
                voters = seen;
                members = view;
            }
            view.stream()
                    .filter(node -> node.is("myself") && node.isVoter())
                    .forEach(me -> viewByVoter.put(me.id(), view));
        }
        long majority = voters / 2 + 1;
        if (viewByVoter.size() < majority) {
            return false;
        }
        List<ClusterNode> healthy = viewByVoter.values().stream()
                .flatMap(List::stream)
                .filter(node -> node.isVoter() && !node.is("fail"))
                .collect(toCollection(ArrayList::new));
        Map<String, Long> votes = healthy.stream().collect(groupingBy(ClusterNode::id, counting()));
        healthy.removeIf(node -> votes.getOrDefault(node.id(), 0L) < majority);
        assign(healthy, askedAt);
        return true;
    }

    /** Views may differ on a slot that has just moved. The greatest epoch wins, and a wrong guess gets a redirection. */
    private void assign(List<ClusterNode> confirmed, long confirmedAt) {
        boolean changed = false;
        for (int bucket = 0; bucket < routes.length; bucket++) {
            int slot = KeyLayout.slotOf(bucket);
            Optional<ClusterNode> owner =
                    confirmed.stream().filter(node -> node.slots().get(slot)).max(comparing(ClusterNode::epoch));
            if (owner.isPresent()) {
                Route old = routes[bucket];
                Endpoint endpoint = endpointAt(addressOf(owner.get()));
                changed |= old == null || !old.endpoint().equals(endpoint);
                routes[bucket] = new Route(endpoint, confirmedAt);
            }
        }
        dropUnused();
        if (changed) {
            listener.primaryChanged();
        }
    }

    /** Closes the connections to seeds and former primaries, once they are idle. */
    private void dropUnused() {
        Set<Address> used = new HashSet<>();
        members.stream().filter(node -> node.is("master")).forEach(node -> used.add(addressOf(node)));
        Arrays.stream(routes).filter(Objects::nonNull).forEach(route -> used.add(route.endpoint().address));
        for (Endpoint endpoint : endpoints()) {
            if (!used.contains(endpoint.address) && endpoint.silentFor(System.nanoTime()) == 0) {
                endpoints.remove(endpoint.address);
                endpoint.drop(new StoreUnavailableException(endpoint + " is no longer a primary"));
            }
        }
    }

    @Override
    String noMajorityMessage() {
        return "No majority of the Redis Cluster's primaries answers";
    }

    @Override
    public @Nullable Route route(int bucket) {
        return routes[bucket];
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.copyOf(endpoints.values());
    }

    @Override
    public void forget(int bucket) {
        routes[bucket] = null;
    }

    @Override
    public @Nullable Endpoint nodeAt(String address) {
        Optional<ClusterNode> found =
                members.stream().filter(node -> node.isAt(address)).findFirst();
        return found.map(this::addressOf).map(this::endpointAt).orElse(null);
    }
}
