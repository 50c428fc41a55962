package dev.baton.torture.faults;

import dev.baton.testkit.Scratch;
import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.records.Cluster;
import dev.baton.testservers.records.EtcdCluster;
import dev.baton.testservers.records.KubernetesApiServer;
import dev.baton.testservers.records.MongoReplicaSet;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.RedisSetup;
import dev.baton.testservers.redis.RedlockServers;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.sql.ReplicatedSql;
import dev.baton.testservers.sql.SqlServer;
import dev.baton.testservers.zookeeper.ZooKeeperEnsemble;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.util.List;
import java.util.Locale;

/** The topologies that faults can be injected into. */
public enum StoreKind {
    REDIS,
    SENTINEL,
    CLUSTER,
    REDLOCK,
    ZOOKEEPER,
    MARIADB,
    POSTGRESQL,
    MARIADB_REPLICA,
    POSTGRESQL_REPLICA,
    MONGODB,
    ETCD,
    KUBERNETES,
    SQLITE;

    /** Starts the store's servers, and whichever holds the fenced resource. */
    public Servers start() {
        RedisSetup replicated = RedisSetup.defaults().withPeerProxies();
        return switch (this) {
            case REDIS -> {
                RedisServer server = RedisServer.start();
                yield new Servers(server, RedisServer.start(), RedisFaults.single(server), () -> {});
            }
            case SENTINEL -> {
                RedisSentinel group = RedisSentinel.start(replicated.withReplicas(2));
                yield new Servers(group, RedisServer.start(), FailoverFaults.sentinel(group), group::awaitHealthy);
            }
            case CLUSTER -> {
                RedisCluster cluster = RedisCluster.start(replicated);
                yield new Servers(cluster, RedisServer.start(), FailoverFaults.cluster(cluster), cluster::awaitHealthy);
            }
            case REDLOCK -> {
                RedlockServers servers = RedlockServers.start(5);
                yield new Servers(servers, RedisServer.start(), RedisFaults.redlock(servers.servers()), () -> {});
            }
            case ZOOKEEPER -> {
                ZooKeeperEnsemble ensemble = ZooKeeperEnsemble.startWithPeerProxies();
                yield new Servers(
                        ensemble,
                        SqliteFile.create(),
                        ServerFaults.quorum(
                                ensemble, ensemble::leader, member -> ensemble.peersOf((ZooKeeperServer) member)),
                        ensemble::awaitHealthy);
            }
            case MARIADB -> sql(MySqlServer.startMariaDb());
            case POSTGRESQL -> sql(PostgresServer.start());
            case MARIADB_REPLICA -> replicated(ReplicatedSql.startMariaDb());
            case POSTGRESQL_REPLICA -> replicated(ReplicatedSql.startPostgres());
            case MONGODB -> quorum(MongoReplicaSet.startWithPeerProxies());
            case ETCD -> quorum(EtcdCluster.startWithPeerProxies());
            case KUBERNETES -> {
                KubernetesApiServer api = KubernetesApiServer.startWithPeerProxies();
                yield new Servers(api, RedisServer.start(), ServerFaults.kubernetes(api), api::awaitHealthy);
            }
            case SQLITE -> new Servers(SqliteFile.create(), SqliteFile.create(), List.of(), () -> {});
        };
    }

    /** The resource lives in the database that holds the locks, and suffers its crashes too. */
    private static Servers sql(SqlServer server) {
        return new Servers(server, server, ServerFaults.sql(server), () -> {});
    }

    private static Servers quorum(Cluster cluster) {
        List<Fault> faults = ServerFaults.quorum(cluster, cluster::leader, cluster::peersOf);
        return new Servers(cluster, RedisServer.start(), faults, cluster::awaitHealthy);
    }

    /** A failover loses commits, so the resource is on another server. */
    private static Servers replicated(ReplicatedSql pair) {
        return new Servers(pair, RedisServer.start(), ServerFaults.replicatedSql(pair), () -> {});
    }

    /** Tells whether the store can forget its locks, so that Baton must pause after it does. */
    public boolean hasGuard() {
        return isRedis() || this == MARIADB_REPLICA || this == POSTGRESQL_REPLICA;
    }

    public boolean isRedis() {
        return this == REDIS || this == SENTINEL || this == CLUSTER || this == REDLOCK;
    }

    /** Tells whether the store has the primitives that need one order of events. */
    public boolean isOrdered() {
        return this != REDLOCK;
    }

    /** An embedded store has no network to break, and no clock but its clients'. */
    public boolean isEmbedded() {
        return this == SQLITE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private record SqliteFile(String uri) implements Topology {
        static SqliteFile create() {
            return new SqliteFile("jdbc:sqlite:" + Scratch.directory("sqlite").resolve("data.db"));
        }

        @Override
        public List<Server> servers() {
            return List.of();
        }
    }
}
