package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.StoreSetupException;
import dev.baton.spi.Answer;
import dev.baton.testservers.sql.H2Server;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** H2 databases that are less safe than they look. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class H2SettingsTest {
    @AutoClose
    final H2Server server = H2Server.start();

    @Test
    void aWriteDelayOfZeroIsNotTrustedOnceTheDatabaseHasReopened() throws SQLException {
        try (Sandbox db = Sandbox.on(server)) {
            db.createTables();
            String user = db.createUser();
            db.grant("SELECT, INSERT, UPDATE, DELETE");
            db.connect(db.builder().store(user)).close();
            server.restart();

            Bare admin = new Bare(db, LONG_LEASE);
            admin.claim(admin.exclusive("name"));
            server.restart();

            assertThat(admin.claim(admin.exclusive("name"))).isInstanceOf(Answer.Waiting.class);
            assertThatThrownBy(db.builder().store(user)::connect)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("WRITE_DELAY");
            Bare reopener = new Bare(db, new JdbcStoreProvider().at(db.url + ";WRITE_DELAY=0"), LONG_LEASE);
            reopener.claim(reopener.exclusive("other"));
            assertThat(db.connect(db.builder().store(user)).lock("other").tryLock())
                    .isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp://%s/mem:", "tcp://%s/mem:;DATABASE_TO_LOWER=TRUE", "."})
    void aDatabaseWithoutANameIsRefused(String target) {
        String url = "jdbc:h2:" + target.replace("%s", server.address());

        assertThatThrownBy(() -> Baton.connect(url).close())
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("private to one connection");
    }
}
