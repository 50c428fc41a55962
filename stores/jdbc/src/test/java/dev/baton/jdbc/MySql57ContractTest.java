package dev.baton.jdbc;

import dev.baton.testkit.contract.ServerStoreContract;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.sql.MySqlServer;
import org.junit.jupiter.api.AutoClose;

@Needs(Program.MYSQL_5_7)
class MySql57ContractTest extends ServerStoreContract {
    @AutoClose
    final MySqlServer server = MySqlServer.start(Program.MYSQL_5_7);

    @Override
    protected Topology servers() {
        return server;
    }

    @Override
    protected String uri() {
        return server.uri();
    }
}
