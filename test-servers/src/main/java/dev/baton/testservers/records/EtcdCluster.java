package dev.baton.testservers.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.testkit.Link;
import dev.baton.testkit.Poll;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Server;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One or three etcd members. */
public final class EtcdCluster implements Cluster {
    /** Makes writes faster where no test depends on the disk. */
    public static final String NO_FSYNC = "--unsafe-no-fsync";

    /** The password of the user {@code baton}, whom {@link #startSecure} creates. */
    public static final String PASSWORD = "s3cret-of-etcd";

    private final List<EtcdServer> servers;
    private final PeerProxies peers = new PeerProxies();
    private final @Nullable SelfSigned certificate;

    private EtcdCluster(int size, boolean peerProxies, @Nullable SelfSigned certificate, String... arguments) {
        this.certificate = certificate;
        servers = Stream.generate(() -> new EtcdServer(certificate)).limit(size).toList();
        List<String> members = new ArrayList<>();
        for (EtcdServer server : servers) {
            String url =
                    "http://" + Ports.HOST + ":" + (peerProxies ? peers.add(server, server.peerPort) : server.peerPort);
            server.addArguments("--initial-advertise-peer-urls=" + url);
            members.add("m" + server.port() + "=" + url);
        }
        for (EtcdServer server : servers) {
            server.addArguments("--initial-cluster=" + String.join(",", members));
            server.addArguments("--election-timeout=" + (size == 1 || peerProxies ? 1000 : 5000));
            server.addArguments(arguments);
        }
        Server.startAll(servers);
    }

    /** Starts a cluster of one member. */
    public static EtcdCluster startSingle(String... arguments) {
        return new EtcdCluster(1, false, null, arguments);
    }

    /** Starts three members that bear 5 s of silence from each other, so that a busy machine causes no election. */
    public static EtcdCluster start(String... arguments) {
        return new EtcdCluster(3, false, null, arguments);
    }

    /** Starts three members with etcd's usual timing, which reach each other through proxies. */
    public static EtcdCluster startWithPeerProxies(String... arguments) {
        return new EtcdCluster(3, true, null, arguments);
    }

    /** Starts members with TLS, and with a user that may only read and write the keys under {@code /baton/}. */
    public static EtcdCluster startSecure(int size, String... arguments) {
        EtcdCluster cluster = new EtcdCluster(size, false, SelfSigned.create(), arguments);
        EtcdServer server = cluster.leader();
        Base64.Encoder base64 = Base64.getEncoder();
        for (String name : List.of("root", "baton")) {
            String password = name.equals("root") ? UUID.randomUUID().toString() : PASSWORD;
            server.call("auth/user/add", "{\"name\":\"%s\",\"password\":\"%s\"}".formatted(name, password));
            server.call("auth/role/add", "{\"name\":\"%s\"}".formatted(name));
            server.call("auth/user/grant", "{\"user\":\"%s\",\"role\":\"%s\"}".formatted(name, name));
        }
        server.call(
                "auth/role/grant",
                "{\"name\":\"baton\",\"perm\":{\"permType\":\"READWRITE\",\"key\":\"%s\",\"range_end\":\"%s\"}}"
                        .formatted(
                                base64.encodeToString("/baton/".getBytes(UTF_8)),
                                base64.encodeToString("/baton0".getBytes(UTF_8))));
        server.call("auth/enable", "{}");
        return cluster;
    }

    /** Returns the certificate of a secure cluster. */
    public SelfSigned certificate() {
        return Objects.requireNonNull(certificate, "This cluster has no TLS");
    }

    @Override
    public String uri() {
        return certificate == null
                ? "etcd://" + Server.addresses(servers)
                : "etcds://baton:" + PASSWORD + "@" + Server.addresses(servers) + "?ca=" + certificate.certificate();
    }

    /** Returns the URLs as etcd's own clients take them. */
    public List<String> urls() {
        return servers.stream().map(EtcdServer::url).toList();
    }

    @Override
    public List<EtcdServer> servers() {
        return servers;
    }

    @Override
    public EtcdServer leader() {
        return Poll.until(
                "an etcd leader",
                () -> servers.stream().filter(EtcdServer::isLeader).findFirst());
    }

    @Override
    public Link peersOf(Server member) {
        return peers.linksOf(member);
    }

    @Override
    public void awaitHealthy() {
        servers.stream().filter(Server::isAlive).forEach(Server::awaitReady);
    }

    @Override
    public void close() {
        Cluster.super.close();
        peers.close();
    }
}
