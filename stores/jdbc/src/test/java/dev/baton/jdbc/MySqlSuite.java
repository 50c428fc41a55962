package dev.baton.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;

/** What is particular to MySQL and MariaDB. */
interface MySqlSuite extends ServerSuite, DruidSuite {

    @Sandboxed
    default void aLockAndAnUnlockTakeThreeRoundTripsWithoutAnyDriverOption(Sandbox db) {
        assertThat(Tap.statementsOfALockAndUnlock(db)).hasSize(3);
    }

    @Sandboxed
    default void locksWorkUnderTheSettingsThatAdministratorsImpose(Sandbox db) {
        HikariDataSource pool = db.pool(3);
        pool.setConnectionInitSql(
                "SET sql_safe_updates = 1, sql_select_limit = 1, max_join_size = 2, completion_type = 'CHAIN',"
                        + " sql_mode = 'ANSI,TRADITIONAL,NO_BACKSLASH_ESCAPES', time_zone = '+09:00'");

        ServerSuite.assertClientsTakeTurns(db, () -> db.builder().store(JdbcStores.of(pool)));
    }
}
