package dev.baton.etcd;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.EtcdCluster;
import org.junit.jupiter.api.AutoClose;

@Needs(Program.ETCD)
class ClusterContractTest extends ServerStoreContract {
    @AutoClose
    final EtcdCluster servers = EtcdCluster.start(EtcdCluster.NO_FSYNC);

    @Override
    protected Topology servers() {
        return servers;
    }

    @Override
    protected String uri() {
        return servers.uri();
    }
}
