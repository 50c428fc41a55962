package dev.baton.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.SqlServer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** The oldest release of MySQL 8 that is tested. MySQL 5.7 runs the whole contract. */
class MySql80Test {

    @Test
    @Needs(Program.MYSQL_8_0)
    void locksWorkFromAUrlAndFromAPool() {
        try (SqlServer server = MySqlServer.start(Program.MYSQL_8_0);
                Sandbox db = Sandbox.on(server)) {
            ServerSuite.assertClientsTakeTurns(db, db::builder);
            DataSource pool = db.pool(2);
            assertThat(db.connect(db.builder().store(JdbcStores.of(pool)))
                            .lock("free")
                            .tryLock())
                    .isTrue();
        }
    }
}
