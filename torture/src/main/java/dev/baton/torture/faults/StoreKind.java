package dev.baton.torture.faults;

import dev.baton.testkit.Scratch;
import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.RedisSetup;
import dev.baton.testservers.redis.RedlockServers;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.sql.SqlServer;
import dev.baton.testservers.zookeeper.ZooKeeperEnsemble;
import java.util.List;
import java.util.Locale;

/** The topologies that can be tortured. */
public enum StoreKind {
    REDIS,
    SENTINEL,
    CLUSTER,
    REDLOCK,
    ZOOKEEPER,
    MARIADB,
    POSTGRESQL,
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
                        ensemble, SqliteFile.create(), ServerFaults.zooKeeper(ensemble), ensemble::awaitHealthy);
            }
            case MARIADB -> sql(MySqlServer.startMariaDb());
            case POSTGRESQL -> sql(PostgresServer.start());
            case SQLITE -> new Servers(SqliteFile.create(), SqliteFile.create(), List.of(), () -> {});
        };
    }

    /** The resource lives in the database that holds the locks, and suffers its crashes too. */
    private static Servers sql(SqlServer server) {
        return new Servers(server, server, ServerFaults.sql(server), () -> {});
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
        return name().toLowerCase(Locale.ROOT);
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
