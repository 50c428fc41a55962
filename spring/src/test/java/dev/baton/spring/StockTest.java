package dev.baton.spring;

import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.sql.SqlServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;

/** Runs the shop's suites on each database. */
class StockTest {
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class OnServer implements SaleSuite, FrozenHolderSuite, JpaSuite {
        @AutoClose
        private final Shops shops;

        OnServer(SqlServer server) {
            this.shops = new Shops(server);
        }

        @Override
        public Shops shops() {
            return shops;
        }
    }

    @Nested
    class OnMariaDb extends OnServer implements R2dbcSuite {
        OnMariaDb() {
            super(MySqlServer.startMariaDb());
        }
    }

    @Nested
    @Needs(Program.MYSQL)
    class OnMySql extends OnServer {
        OnMySql() {
            super(MySqlServer.startMySql());
        }
    }

    @Nested
    class OnPostgres extends OnServer implements R2dbcSuite {
        OnPostgres() {
            super(PostgresServer.start());
        }
    }
}
