package dev.baton.redis;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.redis.RedisServer;
import org.junit.jupiter.api.AutoClose;

@Needs(Program.VALKEY)
class ValkeyContractTest extends ServerStoreContract {
    @AutoClose
    final Topology servers = RedisServer.start(Program.VALKEY);

    @Override
    protected Topology servers() {
        return servers;
    }

    @Override
    protected String uri() {
        return Uris.with(servers.uri(), RedisTestBase.SHORT_GUARD);
    }
}
