package dev.baton.redis;

import dev.baton.testkit.contract.QuorumStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.redis.RedlockServers;
import org.junit.jupiter.api.AutoClose;

class RedlockContractTest extends QuorumStoreContract {
    @AutoClose
    final Topology servers = RedlockServers.start(5);

    @Override
    protected Topology servers() {
        return servers;
    }

    @Override
    protected String uri() {
        return Uris.with(servers.uri(), RedisTestBase.SHORT_GUARD);
    }
}
