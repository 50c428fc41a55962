package dev.baton.testservers.zookeeper;

import dev.baton.testkit.Direction;
import dev.baton.testkit.FaultProxy;
import dev.baton.testkit.Link;
import dev.baton.testkit.Poll;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Three {@link ZooKeeperServer}s. */
public final class ZooKeeperEnsemble implements Topology {
    private static final int SIZE = 3;

    private final List<ZooKeeperServer> servers;
    private final Map<Pair, Proxies> proxiesByPair = new ConcurrentHashMap<>();

    /** The ports on which a member listens to its peers. */
    private record Member(int id, ZooKeeperServer server, int quorumPort, int electionPort) {}

    private record Pair(Member from, Member to) {}

    private record Proxies(FaultProxy quorum, FaultProxy election) {
        Stream<FaultProxy> proxies() {
            return Stream.of(quorum, election);
        }
    }

    private ZooKeeperEnsemble(boolean peerProxies, String... jvmOptions) {
        List<Member> members = IntStream.rangeClosed(1, SIZE)
                .mapToObj(id -> new Member(id, new ZooKeeperServer(id, jvmOptions), Ports.reserve(), Ports.reserve()))
                .toList();
        servers = members.stream().map(Member::server).toList();
        String syncLimit = "syncLimit=" + (peerProxies ? 10 : 150) + "\n";
        for (Member from : members) {
            from.server()
                    .join(syncLimit
                            + members.stream()
                                    .map(to -> entry(new Pair(from, to), peerProxies && !from.equals(to)))
                                    .collect(Collectors.joining("\n")));
        }
        Server.startAll(servers);
        awaitHealthy();
    }

    /** Starts members that tolerate 30 s of silence from each other, so that an overloaded machine causes no election. */
    public static ZooKeeperEnsemble start(String... jvmOptions) {
        return new ZooKeeperEnsemble(false, jvmOptions);
    }

    /** Starts members that reach each other through proxies, which {@link #peersOf} needs, and tolerate 2 s of silence. */
    public static ZooKeeperEnsemble startWithPeerProxies(String... jvmOptions) {
        return new ZooKeeperEnsemble(true, jvmOptions);
    }

    /** Returns the line by which one member knows another, or itself. */
    private String entry(Pair pair, boolean throughProxies) {
        String start = "server." + pair.to().id() + "=" + Ports.HOST + ":";
        if (!throughProxies) {
            return start + pair.to().quorumPort() + ":" + pair.to().electionPort();
        }
        Proxies proxies = new Proxies(
                FaultProxy.to(pair.to().quorumPort()),
                FaultProxy.rewriting(
                        pair.to().electionPort(), Direction.REQUESTS, text -> redirectCallBack(pair, text)));
        proxiesByPair.put(pair, proxies);
        return start + proxies.quorum().port() + ":" + proxies.election().port();
    }

    /** A member that calls one with a greater id is called back, at the address that it gives. */
    private String redirectCallBack(Pair pair, String text) {
        Proxies back = proxiesByPair.get(new Pair(pair.to(), pair.from()));
        return back == null
                ? text
                : text.replace(
                        Ports.HOST + ":" + pair.from().electionPort(),
                        Ports.HOST + ":" + back.election().port());
    }

    @Override
    public String uri() {
        return "zookeeper://" + connectString();
    }

    /** Returns the addresses as ZooKeeper's own client takes them. */
    public String connectString() {
        return Server.addresses(servers);
    }

    @Override
    public List<ZooKeeperServer> servers() {
        return servers;
    }

    /** Returns all that passes between a member and its peers. Stall it, and only clients still reach that member. */
    public Link peersOf(ZooKeeperServer server) {
        if (proxiesByPair.isEmpty()) {
            throw new IllegalStateException("Links between members need startWithPeerProxies()");
        }
        return new Link(proxiesByPair.entrySet().stream()
                .filter(each -> each.getKey().from().server().equals(server)
                        || each.getKey().to().server().equals(server))
                .flatMap(each -> each.getValue().proxies())
                .toList());
    }

    /** Returns the leader, waiting until there is one. */
    public ZooKeeperServer leader() {
        return Poll.until(
                "a ZooKeeper leader",
                () -> servers.stream().filter(ZooKeeperServer::isLeader).findFirst());
    }

    /** Waits until every living member serves clients. */
    public void awaitHealthy() {
        servers.stream()
                .filter(Server::isAlive)
                .forEach(server -> server.process().await("join the ensemble", server::isServing));
    }

    @Override
    public void close() {
        Topology.super.close();
        proxiesByPair.values().stream().flatMap(Proxies::proxies).forEach(FaultProxy::close);
    }
}
