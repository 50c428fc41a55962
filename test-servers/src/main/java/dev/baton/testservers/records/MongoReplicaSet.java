package dev.baton.testservers.records;

import com.mongodb.MongoException;
import dev.baton.testkit.Direction;
import dev.baton.testkit.FaultProxy;
import dev.baton.testkit.Link;
import dev.baton.testkit.Poll;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Route;
import dev.baton.testkit.servers.Server;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Three {@link MongoServer}s. */
public final class MongoReplicaSet implements Cluster {
    private final List<MongoServer> servers;
    private final PeerProxies peers = new PeerProxies();
    private final Map<Server, Integer> announcedPorts = new HashMap<>();

    private MongoReplicaSet(boolean peerProxies) {
        // With test commands, a member names its own port when it calls another, as the peer proxies need.
        servers = Stream.generate(() ->
                        new MongoServer("--replSet=baton", "--oplogSize=128", "--setParameter=enableTestCommands=1"))
                .limit(3)
                .toList();
        List<String> members = new ArrayList<>();
        for (MongoServer server : servers) {
            int port = peerProxies ? peers.add(server, server.port()) : server.port();
            announcedPorts.put(server, port);
            members.add("{_id: %d, host: '%s:%d'}".formatted(members.size(), Ports.HOST, port));
        }
        Server.startAll(servers);
        MongoServer first = servers.get(0);
        first.call("{replSetInitiate: {_id: 'baton', members: %s, settings: {electionTimeoutMillis: %d, %s}}}"
                .formatted(members, peerProxies ? 2000 : 30_000, "heartbeatIntervalMillis: 500"));
        // Without this, the first election would wait for the whole election timeout.
        first.process().await("become the primary", () -> first.reports("isWritablePrimary") || stepUp(first));
        awaitHealthy();
    }

    /** Starts members that bear 30 s of silence from each other, so that a busy machine causes no election. */
    public static MongoReplicaSet start() {
        return new MongoReplicaSet(false);
    }

    /** Starts members that reach each other through proxies, and bear 2 s of silence. */
    public static MongoReplicaSet startWithPeerProxies() {
        return new MongoReplicaSet(true);
    }

    private static boolean stepUp(MongoServer server) {
        try {
            return server.call("{replSetStepUp: 1}").containsKey("ok");
        } catch (MongoException notYet) {
            return false;
        }
    }

    @Override
    public String uri() {
        return "mongodb://" + Server.addresses(servers) + "/baton?replicaSet=baton";
    }

    @Override
    public List<MongoServer> servers() {
        return servers;
    }

    /** The driver connects to the addresses that the members announce, so the proxies put in their own. */
    @Override
    public Route route() {
        Map<Server, FaultProxy> proxies = new ConcurrentHashMap<>();
        UnaryOperator<String> rewrite = reply -> {
            String rewritten = reply;
            for (Map.Entry<Server, FaultProxy> proxy : proxies.entrySet()) {
                rewritten = rewritten.replace(
                        Ports.HOST + ":" + announcedPorts.get(proxy.getKey()),
                        Ports.HOST + ":" + proxy.getValue().port());
            }
            return rewritten;
        };
        servers.forEach(server -> proxies.put(server, FaultProxy.rewriting(server.port(), Direction.REPLIES, rewrite)));
        return Route.open(this, server -> Objects.requireNonNull(proxies.get(server)));
    }

    @Override
    public MongoServer leader() {
        return Poll.until(
                "a MongoDB primary",
                () -> servers.stream()
                        .filter(server -> server.reports("isWritablePrimary"))
                        .findFirst());
    }

    @Override
    public Link peersOf(Server member) {
        return peers.linksOf(member);
    }

    @Override
    public void awaitHealthy() {
        for (MongoServer server : servers) {
            if (server.isAlive()) {
                server.process()
                        .await(
                                "join the replica set",
                                () -> server.reports("secondary") || server.reports("isWritablePrimary"));
            }
        }
        leader();
    }

    @Override
    public void close() {
        Cluster.super.close();
        peers.close();
    }
}
