package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.baton.Baton;
import dev.baton.cli.Shell.Job;
import dev.baton.testkit.Poll;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.EtcdCluster;
import dev.baton.testservers.records.KubernetesApiServer;
import dev.baton.testservers.records.MongoServer;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.RedlockServers;
import dev.baton.testservers.sql.H2Server;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** An operator finds a stuck command and its waiter, and revokes it, on each store with the driver that ships. */
@Execution(ExecutionMode.CONCURRENT) // beside the other classes, but one store at a time
@ResourceLock("servers")
class EveryStoreTest {
    @Test
    void sqlite() {
        showAndRevoke(Fixtures.newSqlite(), true);
    }

    @Test
    void redis() {
        showAndRevoke(RedisServer.start());
    }

    @Test
    void sentinel() {
        showAndRevoke(RedisSentinel.start());
    }

    @Test
    void cluster() {
        showAndRevoke(RedisCluster.start());
    }

    @Test
    void redlock() {
        try (Topology servers = RedlockServers.start(3)) {
            showAndRevoke(Fixtures.unguarded(servers.uri()), false);
        }
    }

    @Test
    void zooKeeper() {
        showAndRevoke(ZooKeeperServer.start());
    }

    @Test
    void postgres() {
        showAndRevoke(PostgresServer.start());
    }

    @Test
    void mariaDb() {
        showAndRevoke(MySqlServer.startMariaDb());
    }

    @Test
    @Needs(Program.MYSQL)
    void mySql() {
        showAndRevoke(MySqlServer.startMySql());
    }

    @Test
    void h2() {
        showAndRevoke(H2Server.start());
    }

    @Test
    @Needs(Program.MONGODB)
    void mongoDb() {
        showAndRevoke(afterFirstUse(MongoServer.start()));
    }

    @Test
    void etcd() {
        showAndRevoke(afterFirstUse(EtcdCluster.startSingle(EtcdCluster.NO_FSYNC)));
    }

    @Test
    @Needs(Program.KUBE_APISERVER)
    void kubernetes() {
        showAndRevoke(afterFirstUse(KubernetesApiServer.start()));
    }

    /** The first client of these stores waits for one lease and says so. This one has a short lease. */
    private static Topology afterFirstUse(Topology servers) {
        Baton.builder()
                .store(servers.uri())
                .lease(Duration.ofSeconds(1))
                .requestTimeout(Duration.ofSeconds(30))
                .connect()
                .close();
        // These servers tell the time only to the second, so the next client could still take the pause for unfinished.
        Poll.within(Duration.ofSeconds(3), () -> false);
        return servers;
    }

    private static void showAndRevoke(Topology servers) {
        try (servers) {
            String uri = servers.uri();
            showAndRevoke(uri.startsWith("redis") ? Fixtures.unguarded(uri) : uri, true);
        }
    }

    /** Redlock keeps no queue, so its waiters are not in the store to be shown. */
    private static void showAndRevoke(String store, boolean queues) {
        try (Shell shell = Shell.on(store)) {
            Job first = shell.baton("run", "n", "--", "sh", "-c", Fixtures.STUBBORN + "wait")
                    .printed("started");
            // An endless wait would also report a request that a busy machine has delayed.
            Job second = shell.baton("run", "n", "--wait", "5m", "--", "sh", "-c", Fixtures.SUCCESSOR);
            Fixtures.awaitWaiters(store, "n", queues ? 1 : 0);

            JsonObject shown = shell.baton("show", "n", "--json").json();
            assertThat(pids(shown, "holders")).containsExactly(first.process().pid());
            assertThat(pids(shown, "waiters"))
                    .isEqualTo(queues ? List.of(second.process().pid()) : List.of());

            shell.baton("revoke", "n", "--yes").exits(0);
            assertThat(first.failsWith(74)).contains("revoked");
            assertThat(second.exits(0) + second.errors()).isEqualTo("alone\n");
        }
    }

    private static List<Long> pids(JsonObject shown, String role) {
        return shown.getAsJsonArray(role).asList().stream()
                .map(claim -> claim.getAsJsonObject()
                        .getAsJsonObject("owner")
                        .get("pid")
                        .getAsLong())
                .toList();
    }
}
