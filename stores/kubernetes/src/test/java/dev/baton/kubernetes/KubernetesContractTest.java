package dev.baton.kubernetes;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.KubernetesApiServer;
import org.junit.jupiter.api.AutoClose;

@Needs(Program.KUBE_APISERVER)
class KubernetesContractTest extends ServerStoreContract {
    @AutoClose
    final KubernetesApiServer servers = KubernetesApiServer.start();

    @Override
    protected Topology servers() {
        return servers;
    }

    /** The contract runs dozens of tests at once on each client, which is more than the default rate is meant for. */
    @Override
    protected String uri() {
        return servers.uri() + "&qps=2000";
    }
}
