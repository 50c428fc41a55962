package dev.baton.testservers.redis;

import dev.baton.testkit.Poll;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Redis Cluster of three shards. A node that restarts empty still knows its place in the cluster. */
public final class RedisCluster extends RedisGroup {
    public static final int SLOTS = 16_384;

    private static final int SHARDS = 3;

    /** A replica silently abandons a manual failover that has not succeeded in 5 s. */
    private static final Duration MANUAL_FAILOVER_LIMIT = Duration.ofSeconds(6);

    private final Map<RedisServer, Integer> busPorts = new HashMap<>();
    private final Map<RedisServer, String> ids = new HashMap<>();

    private RedisCluster(RedisSetup setup) {
        super(setup);
        for (int i = 0; i < SHARDS * (1 + setup.replicas()); i++) {
            RedisServer node = addNode();
            int busPort = Ports.reserve();
            int announcedBusPort = expose(node, busPort);
            busPorts.put(node, announcedBusPort);
            node.addArguments("--cluster-enabled", "yes", "--cluster-port", busPort);
            node.addArguments("--cluster-config-file", node.directory().resolve("nodes.conf"));
            node.addArguments("--cluster-node-timeout", setup.failureTimeout().toMillis());
            node.addArguments("--cluster-announce-ip", Ports.HOST, "--cluster-announce-port", announcedPort(node));
            node.addArguments("--cluster-announce-bus-port", announcedBusPort);
            // Shards stay as they are, and each serves while another is down.
            node.addArguments("--cluster-allow-replica-migration", "no", "--cluster-require-full-coverage", "no");
            // A replica that has received nothing yet is never promoted, and pings count.
            node.addArguments("--repl-ping-replica-period", 1);
            // However many elections it takes, a replica never becomes too stale to stand.
            node.addArguments("--cluster-replica-validity-factor", 0);
        }
    }

    /** Starts three primaries without replicas, which do not give each other up. */
    public static RedisCluster start() {
        return start(RedisSetup.steady().withReplicas(0));
    }

    /** Starts the nodes, and waits until all slots are served and all replicas follow. */
    public static RedisCluster start(RedisSetup setup) {
        RedisCluster cluster = new RedisCluster(setup);
        cluster.start(cluster::form);
        return cluster;
    }

    private void form() {
        List<RedisServer> nodes = nodes();
        for (int i = 0; i < nodes.size(); i++) {
            RedisServer node = nodes.get(i);
            ids.put(node, node.call("CLUSTER", "MYID"));
            cluster(node, "SET-CONFIG-EPOCH", i + 1);
            if (i < SHARDS) {
                cluster(node, "ADDSLOTSRANGE", i * SLOTS / SHARDS, (i + 1) * SLOTS / SHARDS - 1);
            }
            for (RedisServer earlier : nodes.subList(0, i)) {
                cluster(node, "MEET", Ports.HOST, announcedPort(earlier), busPorts.getOrDefault(earlier, 0));
            }
        }
        for (int i = SHARDS; i < nodes.size(); i++) {
            RedisServer replica = nodes.get(i);
            String primary = id(nodes.get(i % SHARDS));
            replica.await(
                    "join its shard",
                    () -> cluster(replica, "REPLICATE", primary).equals("OK"));
        }
        awaitHealthy();
    }

    @Override
    public String uri() {
        return "redis-cluster://" + nodes().get(0).credentials() + Server.addresses(nodes());
    }

    @Override
    public List<RedisServer> nodes() {
        return servers();
    }

    /** Returns the living nodes that say they are primaries. No node may be frozen. */
    public List<RedisServer> primaries() {
        return living().filter(RedisServer::isPrimary).toList();
    }

    /** Returns the primary of a slot, in the view of the first living node. */
    public RedisServer primaryOf(int slot) {
        RedisServer witness = living().findFirst().orElseThrow();
        for (String line : witness.call("CLUSTER", "NODES").lines().toList()) {
            List<String> fields = List.of(line.split(" ", -1));
            if (fields.stream().skip(8).anyMatch(range -> covers(range, slot))) {
                return announcedAt(Integer.parseInt(fields.get(1).replaceAll(".*:(\\d+)@.*", "$1")));
            }
        }
        throw new IllegalStateException("No node serves slot " + slot);
    }

    private static boolean covers(String range, int slot) {
        String[] ends = range.split("-", -1);
        return !range.startsWith("[")
                && Integer.parseInt(ends[0]) <= slot
                && slot <= Integer.parseInt(ends[ends.length - 1]);
    }

    public int slotOf(String key) {
        return Integer.parseInt(cluster(living().findFirst().orElseThrow(), "KEYSLOT", key));
    }

    /** Promotes a replica as an operator would, and waits until every living node knows that the two have swapped. */
    public void failover(RedisServer replica) {
        RedisServer old = announcedAt(Integer.parseInt(replica.info("master_port")));
        replica.await("take over", () -> replica.isPrimary() || asksToTakeOver(replica));
        // A node votes only for one that it knows to be a replica, so a failback must not come sooner.
        Pattern follows = Pattern.compile(id(old) + " \\S+ \\S*slave\\S* " + id(replica));
        living().forEach(node -> node.await(
                "learn of the failover",
                () -> follows.matcher(cluster(node, "NODES")).find()));
    }

    private static boolean asksToTakeOver(RedisServer replica) {
        cluster(replica, "FAILOVER");
        return Poll.within(MANUAL_FAILOVER_LIMIT, replica::isPrimary);
    }

    /** Moves a slot with its keys to another primary, by the steps of a live resharding. */
    public void moveSlot(int slot, RedisServer target) {
        RedisServer source = primaryOf(slot);
        if (source.equals(target)) {
            return;
        }
        cluster(target, "SETSLOT", slot, "IMPORTING", id(source));
        cluster(source, "SETSLOT", slot, "MIGRATING", id(target));
        for (List<String> keys = keysIn(source, slot); !keys.isEmpty(); keys = keysIn(source, slot)) {
            List<String> migrate = new ArrayList<>(
                    List.of("MIGRATE", Ports.HOST, String.valueOf(target.port()), "", "0", "5000", "KEYS"));
            migrate.addAll(keys);
            source.call(migrate.toArray(String[]::new));
        }
        Stream.concat(Stream.of(target, source), primaries().stream())
                .distinct()
                .forEach(node -> cluster(node, "SETSLOT", slot, "NODE", id(target)));
        // The next target must outbid this one's epoch, and picks its own from what it has heard.
        primaries()
                .forEach(node -> node.await(
                        "learn of the move", () -> epochOf(target, node).equals(epochOf(target, target))));
    }

    private String epochOf(RedisServer node, RedisServer witness) {
        return cluster(witness, "NODES")
                .lines()
                .filter(line -> line.startsWith(id(node)))
                .map(line -> line.split(" ", -1)[6])
                .findFirst()
                .orElse("");
    }

    private static List<String> keysIn(RedisServer node, int slot) {
        return node.values("CLUSTER", "GETKEYSINSLOT", String.valueOf(slot), "100");
    }

    /** Waits until every living node sees three primaries and all slots served, and every replica follows. */
    public void awaitHealthy() {
        living().forEach(node -> node.await("see a healthy cluster", () -> seesHealthyCluster(node)));
        living().filter(node -> node.info("role").equals("slave")).forEach(RedisGroup::awaitReplicating);
    }

    private boolean seesHealthyCluster(RedisServer node) {
        String info = cluster(node, "INFO");
        List<String> members = cluster(node, "NODES").lines().toList();
        return info.contains("cluster_state:ok")
                && info.contains("cluster_slots_ok:" + SLOTS)
                && members.size() == nodes().size()
                && members.stream().noneMatch(member -> member.contains("handshake"))
                && members.stream()
                                .filter(member -> member.contains("master") && !member.contains("fail"))
                                .count()
                        == SHARDS;
    }

    private Stream<RedisServer> living() {
        return nodes().stream().filter(Server::isAlive);
    }

    private String id(RedisServer node) {
        return ids.getOrDefault(node, "");
    }

    private static String cluster(RedisServer node, Object... words) {
        return node.call(Stream.concat(Stream.of("CLUSTER"), Stream.of(words).map(String::valueOf))
                .toArray(String[]::new));
    }
}
