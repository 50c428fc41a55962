package dev.baton.jdbc;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.sql.PostgresServer;
import org.junit.jupiter.api.AutoClose;

class PostgresContractTest extends ServerStoreContract {
    @AutoClose
    final PostgresServer server = PostgresServer.start();

    @Override
    protected Topology servers() {
        return server;
    }

    @Override
    protected String uri() {
        return server.uri();
    }
}
