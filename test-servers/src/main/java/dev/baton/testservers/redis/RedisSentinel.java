package dev.baton.testservers.redis;

import dev.baton.testkit.Poll;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Server;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A primary with its replicas, watched by three Sentinels with a quorum of two. */
public final class RedisSentinel extends RedisGroup {
    /** The name under which the Sentinels know the primary. */
    public static final String NAME = "primary";

    private static final int SENTINELS = 3;
    private static final int QUORUM = 2;
    private static final Pattern SEEN_AS_PRIMARY = Pattern.compile("info-refresh\n(\\d+)\nrole-reported\nmaster");

    private final List<RedisServer> nodes;
    private final List<RedisServer> sentinels;

    private RedisSentinel(RedisSetup setup) {
        super(setup);
        nodes = Stream.generate(this::addNode).limit(1L + setup.replicas()).toList();
        sentinels = Stream.generate(() -> add(List.of("--sentinel")))
                .limit(SENTINELS)
                .toList();
        String primary = Ports.HOST + " " + announcedPort(nodes.get(0));
        firstReplicas().forEach(replica -> replica.configure("replicaof " + primary + "\n"));
        sentinels.forEach(sentinel -> sentinel.configure(configuration(sentinel, primary)));
    }

    /** Starts a group that fails over only when it is told to. */
    public static RedisSentinel start() {
        return start(RedisSetup.steady());
    }

    /** Starts the servers, and waits until a failover could succeed. */
    public static RedisSentinel start(RedisSetup setup) {
        RedisSentinel group = new RedisSentinel(setup);
        group.start(group::awaitHealthy);
        return group;
    }

    /** Lists replicas and fellow Sentinels, as a Sentinel itself records them, because discovery takes up to 10 s. */
    private String configuration(RedisServer sentinel, String primary) {
        long timeout = setup.failureTimeout().toMillis();
        StringBuilder text = new StringBuilder()
                .append("sentinel myid %s\n".formatted(id(sentinel)))
                .append("sentinel announce-ip %s\n".formatted(Ports.HOST))
                .append("sentinel announce-port %s\n".formatted(announcedPort(sentinel)))
                .append("sentinel monitor %s %s %s\n".formatted(NAME, primary, QUORUM))
                .append("sentinel down-after-milliseconds %s %s\n".formatted(NAME, timeout))
                .append("sentinel failover-timeout %s %s\n".formatted(NAME, Math.max(2 * timeout, 4000)));
        for (RedisServer replica : firstReplicas()) {
            text.append("sentinel known-replica %s %s %s\n".formatted(NAME, Ports.HOST, announcedPort(replica)));
        }
        for (RedisServer other : sentinels) {
            if (!other.equals(sentinel)) {
                text.append("sentinel known-sentinel %s %s %s %s\n"
                        .formatted(NAME, Ports.HOST, announcedPort(other), id(other)));
            }
        }
        return text.toString();
    }

    private static String id(RedisServer sentinel) {
        return "0".repeat(35) + sentinel.port();
    }

    private List<RedisServer> firstReplicas() {
        return nodes.subList(1, nodes.size());
    }

    @Override
    public String uri() {
        return "redis-sentinel://" + Server.addresses(sentinels) + "#" + NAME;
    }

    @Override
    public List<RedisServer> nodes() {
        return nodes;
    }

    public List<RedisServer> sentinels() {
        return sentinels;
    }

    /** Returns the node that a majority of the Sentinels name, waiting until there is one. None may be frozen. */
    public RedisServer primary() {
        return Poll.until("the Sentinels to agree", this::majorityChoice);
    }

    private Optional<RedisServer> majorityChoice() {
        List<RedisServer> votes = sentinels.stream()
                .filter(Server::isAlive)
                .map(sentinel -> sentinel.values("SENTINEL", "get-master-addr-by-name", NAME))
                .map(address -> announcedAt(Integer.parseInt(address.get(1))))
                .toList();
        return votes.stream()
                .filter(node -> Collections.frequency(votes, node) >= QUORUM)
                .findFirst();
    }

    /** Waits until a majority of the Sentinels name another primary than this one, and returns it. */
    public RedisServer awaitPrimaryOtherThan(RedisServer old) {
        livingSentinel().await("replace " + old, () -> !primary().equals(old));
        return primary();
    }

    /** Forces a failover as an operator would, and returns the new primary. */
    public RedisServer failover() {
        RedisServer old = primary();
        RedisServer sentinel = livingSentinel();
        sentinel.await(
                "start a failover",
                () -> sentinels.stream().filter(Server::isAlive).noneMatch(RedisSentinel::isAboutToDemote)
                        && sentinel.call("SENTINEL", "FAILOVER", NAME).equals("OK"));
        return awaitPrimaryOtherThan(old);
    }

    /**
     * A Sentinel looks at each replica every 10 s, and demotes one that calls itself primary twice running. If the node
     * was demoted and promoted again in between, that would undo the failover.
     */
    private static boolean isAboutToDemote(RedisServer sentinel) {
        return SEEN_AS_PRIMARY
                .matcher(sentinel.call("SENTINEL", "REPLICAS", NAME))
                .results()
                .mapToLong(seen -> Long.parseLong(seen.group(1)))
                .anyMatch(millisAgo -> millisAgo > 5_000 && millisAgo < 15_000);
    }

    /** Waits until no Sentinel doubts the primary or is replacing it, and every other living node replicates it. */
    public void awaitHealthy() {
        for (RedisServer sentinel : sentinels) {
            if (sentinel.isAlive()) {
                sentinel.await(
                        "trust the primary",
                        () -> sentinel.call("SENTINEL", "MASTER", NAME).contains("flags\nmaster\n"));
            }
        }
        for (RedisServer node : nodes) {
            if (node.isAlive()) {
                node.await("follow the primary", () -> node.equals(primary()) || follows(node, primary()));
            }
        }
    }

    private boolean follows(RedisServer node, RedisServer primary) {
        return replicasOf(primary).contains(node)
                && node.info("master_link_status").equals("up");
    }

    private RedisServer livingSentinel() {
        return sentinels.stream().filter(Server::isAlive).findFirst().orElseThrow();
    }
}
