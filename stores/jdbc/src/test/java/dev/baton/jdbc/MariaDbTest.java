package dev.baton.jdbc;

import dev.baton.testservers.sql.MySqlServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MariaDbTest implements MySqlSuite {
    @AutoClose
    final MySqlServer server = MySqlServer.startMariaDb();

    @Override
    public Sandbox sandbox() {
        return Sandbox.on(server);
    }
}
