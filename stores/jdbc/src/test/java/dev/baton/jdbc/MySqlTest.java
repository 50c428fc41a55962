package dev.baton.jdbc;

import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.sql.MySqlServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.TestInstance;

@Needs(Program.MYSQL)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MySqlTest implements MySqlSuite {
    @AutoClose
    final MySqlServer server = MySqlServer.startMySql();

    @Override
    public Sandbox sandbox() {
        return Sandbox.on(server);
    }
}
