package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreListener;
import dev.baton.testservers.sql.MySqlServer;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Connections to MySQL and MariaDB that are refused or replaced. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MySqlConnectionTest {
    @AutoClose
    final MySqlServer server = MySqlServer.startMariaDb();

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void aFullServerIsAnOutageAndNoMistakeInTheSetUp(String driver) throws SQLException {
        try (Sandbox db = Sandbox.on(server)) {
            String url = driver.equals("mariadb")
                    ? db.url
                    : db.url.replace("jdbc:mariadb:", "jdbc:mysql:").replace("=disable", "=DISABLED");
            Connection admin = db.open();
            for (int i = 0; i < 11; i++) {
                db.open();
            }
            db.closeLater(() -> Sandbox.execute(admin, "SET GLOBAL max_connections = 500"));
            Sandbox.execute(admin, "SET GLOBAL max_connections = 10");

            assertThatThrownBy(db.builder().store(url)::connect)
                    .isExactlyInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("Too many connections");
        }
    }

    @Test
    void aConnectionThatItsDriverReplacedIsSetUpAgain() {
        String url = server.uri().replace("mariadb://", "mariadb:sequential://");
        StoreListener deaf = Tap.wrap(StoreListener.class, null, (method, arguments, proceed) -> null);
        StoreContext context = new StoreContext("default", "0123456789abcdef", LONG_LEASE, PATIENCE, false, deaf);
        Failures failures = new Failures(url);
        Connector connector = new Connector(() -> DriverManager.getConnection(url), failures, context);
        try (Database database = new Database(connector, failures)) {
            server.execute("KILL " + number(database, "SELECT CONNECTION_ID()"));

            assertThat(number(database, "SELECT @@SESSION.idle_transaction_timeout"))
                    .isOne();
        }
    }

    @Test
    void aDriverThatWouldReplayAGrantIsRefused() {
        try (Sandbox db = Sandbox.on(server)) {
            HikariDataSource pool = db.pool(1);
            pool.addDataSourceProperty("transactionReplay", "true");

            assertThatThrownBy(db.builder().store(JdbcStores.of(pool))::connect)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("transactionReplay");
        }
    }

    private static long number(Database database, String query) {
        return database.run(System.nanoTime() + PATIENCE.toNanos(), session -> session.number(query));
    }

    @Test
    void anEarlyReleaseOfMySql8IsRefusedByName() throws SQLException {
        try (Sandbox db = Sandbox.on(server)) {
            Connection real = db.open();
            DatabaseMetaData old = Tap.wrap(
                    DatabaseMetaData.class,
                    real.getMetaData(),
                    (method, arguments, proceed) ->
                            method.equals("getDatabaseProductVersion") ? "8.0.18-log" : proceed.call());
            Connection disguised = Tap.wrap(
                    Connection.class,
                    real,
                    (method, arguments, proceed) -> method.equals("getMetaData") ? old : proceed.call());

            assertThatThrownBy(db.builder().store(JdbcStores.of(Tap.dataSource(() -> disguised)))::connect)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("needs 8.0.19");
        }
    }
}
