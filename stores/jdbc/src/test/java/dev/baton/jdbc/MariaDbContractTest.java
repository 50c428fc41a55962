package dev.baton.jdbc;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.sql.MySqlServer;
import org.junit.jupiter.api.AutoClose;

class MariaDbContractTest extends ServerStoreContract {
    @AutoClose
    final MySqlServer server = MySqlServer.startMariaDb();

    @Override
    protected Topology servers() {
        return server;
    }

    @Override
    protected String uri() {
        return server.uri();
    }
}
