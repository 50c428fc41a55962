package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.LONGEST_WAIT;
import static dev.baton.jdbc.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.jdbc.internal.connection.Connector;
import dev.baton.jdbc.internal.connection.Database;
import dev.baton.jdbc.internal.connection.Failures;
import dev.baton.jdbc.internal.connection.JdbcUrl;
import dev.baton.jdbc.internal.connection.UrlConnections;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreListener;
import dev.baton.support.Redactor;
import dev.baton.testservers.sql.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
        StoreContext context = new StoreContext("default", "0123456789abcdef", LONG_LEASE, LONGEST_WAIT, false, deaf);
        Connector connector = new Connector(new UrlConnections(JdbcUrl.parse(url), context), context);
        try (Database database = new Database(connector, new Failures(new Redactor(url)), session -> true)) {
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
        return database.run(System.nanoTime() + LONGEST_WAIT.toNanos(), session -> session.number(query));
    }

    @ParameterizedTest
    @CsvSource({
        "5.6.51-log, MySQL 5.6.51 is too old",
        "5.5.5-10.4.30-MariaDB, MariaDB 10.4.30 is too old",
        "8.0.11-TiDB-v7.5.0, does not support TiDB",
        "5.7.25-OceanBase_CE-v4.2.1, does not support OceanBase",
        "8.0.30-Vitess, does not support Vitess",
        "5.7.22-ShardingSphere-Proxy 5.5.0, does not support ShardingSphere"
    })
    void anOldServerOrALookalikeIsRefusedByName(String version, String message) {
        try (Sandbox db = Sandbox.on(server)) {
            DataSource disguised =
                    Tap.rewriting(db, sql -> sql.replace("VERSION(), ' ', @@version_comment", "'" + version + "'"));

            assertThatThrownBy(db.builder().store(JdbcStores.of(disguised))::connect)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining(message);
        }
    }

    @Test
    void galeraIsRefusedByName() {
        try (MySqlServer node = MySqlServer.startGalera()) {
            eventually(() -> assertThatThrownBy(Sandbox.builder(node.uri())::connect)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("does not support Galera"));
        }
    }

    @Test
    void tablesWithoutRowLocksAreRefused() throws SQLException {
        try (Sandbox db = Sandbox.on(server)) {
            db.createTables();
            db.execute("ALTER TABLE baton_bucket ENGINE = MyISAM");

            assertThatThrownBy(db::connect)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("baton_bucket uses MyISAM");
        }
    }
}
