package dev.baton.mongodb;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.MongoServer;
import org.junit.jupiter.api.AutoClose;

@Needs(Program.MONGODB)
class SingleServerContractTest extends ServerStoreContract {
    @AutoClose
    final MongoServer servers = MongoServer.start();

    @Override
    protected Topology servers() {
        return servers;
    }

    @Override
    protected String uri() {
        return servers.uri();
    }
}
