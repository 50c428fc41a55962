package dev.baton.acceptance.upgrade;

import dev.baton.acceptance.upgrade.Instance.Held;
import dev.baton.testkit.Scratch;
import dev.baton.testkit.servers.Server;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.sql.H2Server;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import io.lettuce.core.RedisClient;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Runs the rolling upgrade on each store that the last release has. */
@Execution(ExecutionMode.CONCURRENT)
class UpgradeTest {

    @Nested
    class Redis extends OnServer {
        Redis() {
            super(RedisServer::start);
        }

        @Override
        String start() {
            return super.start() + "?guard=" + Instance.LEASE.toSeconds() + "s";
        }

        @Override
        boolean passFence(Held hold) {
            try (RedisClient client = RedisClient.create(server.uri())) {
                return hold.passFence(client.connect());
            }
        }
    }

    @Nested
    class ZooKeeper extends OnServer {
        private final String fenceDatabase = sqliteFile();

        ZooKeeper() {
            super(ZooKeeperServer::start);
        }

        @Override
        boolean passFence(Held hold) throws SQLException {
            return hold.passFence(new DriverManagerDataSource(fenceDatabase));
        }
    }

    @Nested
    class PostgreSql extends OnServer {
        PostgreSql() {
            super(PostgresServer::start);
        }
    }

    @Nested
    class MariaDb extends OnServer {
        MariaDb() {
            super(MySqlServer::startMariaDb);
        }
    }

    @Nested
    @Needs(Program.MYSQL)
    class MySql extends OnServer {
        MySql() {
            super(MySqlServer::startMySql);
        }
    }

    @Nested
    class H2 extends OnServer {
        H2() {
            super(H2Server::start);
        }
    }

    @Nested
    class Sqlite extends UpgradeSuite {
        private final String uri = sqliteFile();

        @Override
        String start() {
            return uri;
        }

        @Override
        void stop() {}

        @Override
        void crash() {
            // SQLite has no server, so the test checks only that both holds exclude the other version.
        }

        @Override
        boolean passFence(Held hold) throws SQLException {
            return hold.passFence(new DriverManagerDataSource(uri));
        }
    }

    private static String sqliteFile() {
        return "jdbc:sqlite:" + Scratch.directory("sqlite").resolve("baton.db");
    }

    abstract static class OnServer extends UpgradeSuite {
        private final Supplier<Server> launcher;
        Server server;

        OnServer(Supplier<Server> launcher) {
            this.launcher = launcher;
        }

        @Override
        String start() {
            server = launcher.get();
            return server.uri();
        }

        @Override
        void stop() {
            server.close();
        }

        @Override
        void crash() {
            server.restart();
        }

        @Override
        boolean passFence(Held hold) throws SQLException {
            return hold.passFence(new DriverManagerDataSource(server.uri()));
        }
    }
}
