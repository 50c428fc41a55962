package dev.baton.redis;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisSetup;
import org.junit.jupiter.api.AutoClose;

class ClusterContractTest extends ServerStoreContract {
    @AutoClose
    final Topology servers = RedisCluster.start(RedisSetup.steady());

    @Override
    protected Topology servers() {
        return servers;
    }

    @Override
    protected String uri() {
        // A short guard caps every hold's validity, which six servers on an overloaded machine cannot always renew.
        return servers.uri();
    }
}
