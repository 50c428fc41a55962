package dev.baton.zookeeper;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.zookeeper.ZooKeeperEnsemble;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import org.junit.jupiter.api.AutoClose;

class EnsembleContractTest extends ServerStoreContract {
    @AutoClose
    final ZooKeeperEnsemble ensemble = ZooKeeperEnsemble.start(ZooKeeperServer.NO_FSYNC);

    @Override
    protected Topology servers() {
        return ensemble;
    }

    @Override
    protected String uri() {
        return ensemble.uri() + "/some/path";
    }
}
