package dev.baton.benchmarks;

import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.records.EtcdCluster;
import dev.baton.testservers.records.KubernetesApiServer;
import dev.baton.testservers.records.MongoServer;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.RedisSetup;
import dev.baton.testservers.redis.RedlockServers;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.time.Duration;

/** The lock stores, each on its default durability settings. */
public enum StoreKind {
    REDIS("Redis"),
    SENTINEL("Redis Sentinel"),
    CLUSTER("Redis Cluster"),
    REDLOCK("Redlock"),
    ZOOKEEPER("ZooKeeper"),
    MARIADB("MariaDB"),
    MYSQL("MySQL"),
    POSTGRESQL("PostgreSQL"),
    MONGODB("MongoDB"),
    ETCD("etcd"),
    KUBERNETES("Kubernetes");

    /** Long enough that a machine which is busy measuring causes no failover. */
    private static final Duration FAILURE_TIMEOUT = Duration.ofSeconds(15);

    final String title;

    StoreKind(String title) {
        this.title = title;
    }

    Topology start() {
        RedisSetup withReplicas = RedisSetup.defaults().withFailureTimeout(FAILURE_TIMEOUT);
        return switch (this) {
            case REDIS -> RedisServer.start();
            case SENTINEL -> RedisSentinel.start(withReplicas);
            case CLUSTER -> RedisCluster.start(withReplicas);
            case REDLOCK -> RedlockServers.start(5);
            case ZOOKEEPER -> ZooKeeperServer.start("-XX:TieredStopAtLevel=4", "-Xms512m");
            case MARIADB -> MySqlServer.startMariaDb("--max-connections=1500");
            case MYSQL -> MySqlServer.startMySql("--max-connections=1500");
            case MONGODB -> MongoServer.start();
            case ETCD -> EtcdCluster.startSingle();
            case KUBERNETES -> KubernetesApiServer.start();
            case POSTGRESQL -> PostgresServer.start("--max_connections=1500");
        };
    }

    boolean runs(Workload workload) {
        return switch (this) {
            case REDIS, ZOOKEEPER -> !workload.hasSlowCommits();
            case SENTINEL, CLUSTER -> workload == Workload.SPREAD || workload == Workload.HOT;
            case REDLOCK, MONGODB, ETCD, KUBERNETES ->
                workload == Workload.SOLO || workload == Workload.SPREAD || workload == Workload.HOT;
            case MARIADB, MYSQL -> workload.needsOnlyAMutex() && !workload.hasSlowCommits();
            case POSTGRESQL -> workload.needsOnlyAMutex();
        };
    }

    boolean isSql() {
        return this == MARIADB || this == MYSQL || this == POSTGRESQL;
    }

    public boolean isRedis() {
        return this == REDIS || this == SENTINEL || this == CLUSTER || this == REDLOCK;
    }

    @Override
    public String toString() {
        return Bench.label(this);
    }
}
