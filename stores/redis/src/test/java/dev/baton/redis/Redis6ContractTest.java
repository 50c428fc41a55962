package dev.baton.redis;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.redis.RedisServer;
import org.junit.jupiter.api.AutoClose;

@Needs(Program.REDIS_6_2)
class Redis6ContractTest extends ServerStoreContract {
    @AutoClose
    final Topology servers = RedisServer.start(Program.REDIS_6_2);

    @Override
    protected Topology servers() {
        return servers;
    }

    @Override
    protected String uri() {
        return Uris.with(servers.uri(), RedisTestBase.SHORT_GUARD);
    }
}
