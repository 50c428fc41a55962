package dev.baton.jdbc;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.sql.H2Server;
import org.junit.jupiter.api.AutoClose;

class H2ContractTest extends ServerStoreContract {
    @AutoClose
    final H2Server server = H2Server.start();

    @Override
    protected Topology servers() {
        return server;
    }

    @Override
    protected String uri() {
        return server.uri();
    }
}
