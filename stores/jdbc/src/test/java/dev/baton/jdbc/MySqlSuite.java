package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.spi.Answer;
import java.util.List;
import java.util.stream.Stream;

/** What is particular to MySQL and MariaDB. */
interface MySqlSuite extends ServerSuite, DruidSuite {

    @Sandboxed
    default void aLockAndAnUnlockTakeAtMostThreeRoundTripsWithoutAnyDriverOption(Sandbox db) {
        assertThat(Tap.statementsOfALockAndUnlock(db)).hasSizeBetween(2, 3);
    }

    @Sandboxed
    default void clientsThatRaceForFreeNamesGetOneGrantForEach(Sandbox db) {
        List<Bare> clients =
                Stream.generate(() -> new Bare(db, LONG_LEASE)).limit(3).toList();

        for (int round = 0; round < 30; round++) {
            String name = "name" + round;
            // A client tries the shortcut for a free name only after it has found a name free.
            clients.forEach(client -> client.attempt(name + "-" + clients.indexOf(client)));

            assertThat(Waits.together(3, client -> clients.get(client).attempt(name)))
                    .filteredOn(Answer.Granted.class::isInstance)
                    .hasSize(1);
        }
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
