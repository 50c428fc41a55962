package dev.baton.redis;

import dev.baton.redis.internal.topology.KeyLayout;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisGroup;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.RedisSetup;

/** The topologies in which a replica can take over. */
enum Replicated {
    SENTINEL,
    CLUSTER;

    RedisGroup start(RedisSetup setup) {
        return this == SENTINEL ? RedisSentinel.start(setup) : RedisCluster.start(setup);
    }

    static int slotOf(String name) {
        return KeyLayout.slotOf(KeyLayout.sharded("default").bucketOf(name));
    }

    static RedisServer primaryOf(RedisGroup group, String name) {
        return group instanceof RedisCluster cluster
                ? cluster.primaryOf(slotOf(name))
                : ((RedisSentinel) group).primary();
    }

    /** Makes the replica of a name's primary take over as an operator would, and waits until the old one follows. */
    static void swapRoles(RedisGroup group, String name) {
        if (group instanceof RedisCluster cluster) {
            cluster.failover(cluster.replicasOf(primaryOf(cluster, name)).get(0));
            cluster.awaitHealthy();
        } else if (group instanceof RedisSentinel sentinel) {
            sentinel.failover();
            sentinel.awaitHealthy();
        }
    }
}
