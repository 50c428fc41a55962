package dev.baton.testservers.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.testkit.servers.Route;
import dev.baton.testkit.servers.Server;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class RedisServersTest {
    private static final RedisSetup PROXIED = RedisSetup.defaults().withPeerProxies();

    @Test
    void aRestartKeepsWhatWasSavedUnlessItIsEmpty() {
        try (RedisServer server = RedisServer.start("--requirepass", "secret")) {
            server.call("SET", "key", "saved");
            server.call("SAVE");
            server.restart();
            assertThat(server.call("GET", "key")).isEqualTo("saved");
            server.restartEmpty();
            assertThat(server.values("GET", "key")).isEmpty();
        }
    }

    @Test
    void aPrimaryCutOffFromItsPeersIsReplacedWhileARouteStillReachesIt() throws IOException {
        try (RedisSentinel group = RedisSentinel.start(PROXIED);
                Route route = group.route()) {
            RedisServer old = group.primary();
            group.peersOf(old).stall();
            assertThat(call(route, old, "SET", "key", "lost")).containsExactly("OK");

            RedisServer promoted = group.awaitPrimaryOtherThan(old);

            assertThat(promoted.values("GET", "key")).isEmpty();
            assertThat(call(route, old, "ROLE")).startsWith("master");
            assertThat(call(route, group.sentinels().get(0), "SENTINEL", "get-master-addr-by-name", RedisSentinel.NAME))
                    .containsAnyOf(port(route, old), port(route, promoted));
        }
    }

    @Test
    void aRouteHidesEveryPortThatAClusterAnnounces() throws IOException {
        try (RedisCluster cluster =
                        RedisCluster.start(RedisSetup.steady().withReplicas(0).withPeerProxies());
                Route route = cluster.route()) {
            int slot = cluster.slotOf("key");
            RedisServer source = cluster.primaryOf(slot);
            RedisServer target = cluster.primaryOf((slot + RedisCluster.SLOTS / 2) % RedisCluster.SLOTS);
            source.call("SET", "key", "moved");

            cluster.moveSlot(slot, target);

            assertThat(target.call("GET", "key")).isEqualTo("moved");
            assertThatThrownBy(() -> call(route, source, "GET", "key")).hasMessageEndingWith(port(route, target));
            for (String view : List.of("NODES", "SLOTS", "SHARDS")) {
                assertThat(String.join(" ", call(route, source, "CLUSTER", view)))
                        .contains(port(route, source), port(route, target));
            }
        }
    }

    @Test
    void aClusterNodeCutOffFromItsPeersIsReplacedByItsReplica() {
        try (RedisCluster cluster = RedisCluster.start(PROXIED)) {
            RedisServer old = cluster.primaryOf(0);
            RedisServer replica = cluster.replicasOf(old).get(0);

            cluster.peersOf(old).stall();
            replica.awaitPromotion();
            assertThat(old.info("role")).isEqualTo("master");

            cluster.peersOf(old).heal();
            cluster.awaitHealthy();
            assertThat(cluster.replicasOf(replica)).containsExactly(old);
        }
    }

    private static String port(Route route, Server server) {
        return String.valueOf(route.to(server).port());
    }

    private static List<String> call(Route route, Server server, String... command) throws IOException {
        try (Resp connection = new Resp(route.to(server).port())) {
            return connection.call(command);
        }
    }
}
