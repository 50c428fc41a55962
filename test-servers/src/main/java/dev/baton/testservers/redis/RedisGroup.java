package dev.baton.testservers.redis;

import dev.baton.testkit.Direction;
import dev.baton.testkit.FaultProxy;
import dev.baton.testkit.Link;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Route;
import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Redis servers that talk to each other and tell clients where to go.
 *
 * <p>A {@link #route()} replaces the ports in what the servers announce by those of its own proxies, so its client never
 * learns another way. With {@link RedisSetup#peerProxies()}, each server announces a proxy to its peers and connects
 * from an address of its own, by which that proxy tells them apart. Routes bypass those proxies: a client can be left on
 * either side of a partition.
 */
public abstract class RedisGroup implements Topology {
    /** A port as it stands in redirects, CLUSTER NODES, SLOTS and SHARDS, and Sentinel's replies and events. */
    private static final Pattern ANNOUNCED_PORT =
            Pattern.compile("(?<=127\\.0\\.0\\.1[: ]|(?:127\\.0\\.0\\.1|\\nport)\\r\\n(?::|\\$5\\r\\n))\\d{5}(?!\\d)");

    final RedisSetup setup;
    private final List<RedisServer> servers = new ArrayList<>();
    private final Map<Server, List<FaultProxy>> peerProxies = new HashMap<>();
    private final Map<Server, Integer> announcedPorts = new HashMap<>();

    RedisGroup(RedisSetup setup) {
        this.setup = setup;
    }

    @Override
    public List<RedisServer> servers() {
        return List.copyOf(servers);
    }

    @Override
    public Route route() {
        Map<String, String> replacements = new ConcurrentHashMap<>();
        return Route.open(this, server -> {
            FaultProxy proxy =
                    FaultProxy.rewriting(server.port(), Direction.REPLIES, reply -> replacePorts(reply, replacements));
            replacements.put(String.valueOf(announcedPort(server)), String.valueOf(proxy.port()));
            return proxy;
        });
    }

    /** All ports have five digits, so the lengths that the protocol states stay true. */
    private static String replacePorts(String reply, Map<String, String> replacements) {
        return ANNOUNCED_PORT.matcher(reply).replaceAll(port -> replacements.getOrDefault(port.group(), port.group()));
    }

    /** Returns all that passes between two servers, whichever of them connected. */
    public Link link(RedisServer one, RedisServer other) {
        return new Link(
                Stream.concat(connections(one, other), connections(other, one)).toList());
    }

    /** Returns all that passes between a server and its peers. Stall it, and only clients still reach that server. */
    public Link peersOf(RedisServer server) {
        return new Link(servers.stream()
                .filter(peer -> !peer.equals(server))
                .map(peer -> link(server, peer))
                .toList());
    }

    /** Returns the replication from a primary to whichever servers replicate it, without gossip or monitoring. */
    public Link replicationFrom(RedisServer primary) {
        FaultProxy proxy = proxiesOf(primary).get(0);
        return new Link(
                nodes().stream().map(node -> proxy.from(sourceAddress(node))).toList());
    }

    /** Returns the servers that hold data. */
    public abstract List<RedisServer> nodes();

    /** Returns the living nodes that say they replicate this one. No node may be frozen. */
    public List<RedisServer> replicasOf(RedisServer primary) {
        String port = String.valueOf(announcedPort(primary));
        return nodes().stream()
                .filter(node -> node.isAlive() && node.info("master_port").equals(port))
                .toList();
    }

    /** Returns the port by which peers, and clients without a route, are told to reach a server. */
    public int announcedPort(Server server) {
        return announcedPorts.getOrDefault(server, server.port());
    }

    @Override
    public void close() {
        Topology.super.close();
        peerProxies.values().forEach(proxies -> proxies.forEach(FaultProxy::close));
    }

    /** Adds a server that is not started yet. */
    final RedisServer add(List<String> arguments) {
        RedisServer server = new RedisServer(setup.program(), arguments);
        servers.add(server);
        announcedPorts.put(server, expose(server, server.port()));
        if (setup.peerProxies()) {
            server.addArguments("--bind-source-addr", sourceAddress(server));
        }
        return server;
    }

    final RedisServer addNode() {
        RedisServer node = add(setup.arguments());
        node.addArguments("--replica-announce-ip", Ports.HOST, "--replica-announce-port", announcedPort(node));
        return node;
    }

    /** Returns the port that peers must use to reach one of a server's ports. */
    final int expose(RedisServer server, int port) {
        if (!setup.peerProxies()) {
            return port;
        }
        FaultProxy proxy = FaultProxy.to(port);
        peerProxies.computeIfAbsent(server, key -> new ArrayList<>()).add(proxy);
        return proxy.port();
    }

    /** Starts all servers and joins them. If that fails, none is left. */
    final void start(Runnable join) {
        try {
            if (setup.peerProxies()) {
                // A proxy tells apart only the sources that it knew of when they connected.
                servers.forEach(this::peersOf);
            }
            Server.startAll(servers);
            join.run();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    final RedisServer announcedAt(int port) {
        return servers.stream()
                .filter(server -> announcedPort(server) == port)
                .findFirst()
                .orElseThrow();
    }

    static void awaitReplicating(RedisServer replica) {
        replica.await("replicate", () -> replica.info("master_link_status").equals("up"));
    }

    private Stream<Link> connections(RedisServer from, RedisServer to) {
        return proxiesOf(to).stream().map(proxy -> proxy.from(sourceAddress(from)));
    }

    private List<FaultProxy> proxiesOf(RedisServer server) {
        List<FaultProxy> proxies = peerProxies.get(server);
        if (proxies == null) {
            throw new IllegalStateException("Links between servers need RedisSetup.withPeerProxies()");
        }
        return proxies;
    }

    private String sourceAddress(RedisServer server) {
        return "127.0.0." + (2 + servers.indexOf(server));
    }
}
