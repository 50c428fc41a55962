package dev.baton.zookeeper;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import org.junit.jupiter.api.AutoClose;

class StandaloneContractTest extends ServerStoreContract {
    @AutoClose
    final ZooKeeperServer server = ZooKeeperServer.start(ZooKeeperServer.NO_FSYNC);

    @Override
    protected Topology servers() {
        return server;
    }

    @Override
    protected String uri() {
        return server.uri();
    }
}
