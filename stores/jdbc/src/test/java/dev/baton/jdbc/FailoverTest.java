package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.eventually;
import static dev.baton.jdbc.Waits.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.spi.Answer;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.ReplicatedSql;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failovers to an asynchronous replica that has missed a lock. The user has only the documented rights. */
@Execution(ExecutionMode.CONCURRENT)
class FailoverTest {
    private static final Duration GUARDED = Duration.ofSeconds(4);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void postgresWaitsOutAForgottenHolder(boolean logged) throws SQLException {
        assertSuccessorWaits(ReplicatedSql.startPostgres(), logged);
    }

    @Test
    void mariaDbWaitsOutAForgottenHolder() throws SQLException {
        assertSuccessorWaits(ReplicatedSql.startMariaDb(), true);
    }

    @Test
    @Needs(Program.MYSQL)
    void mySqlWaitsOutAForgottenHolder() throws SQLException {
        assertSuccessorWaits(ReplicatedSql.startMySql(), true);
    }

    private static void assertSuccessorWaits(ReplicatedSql pair, boolean logged) throws SQLException {
        try (Sandbox db = Sandbox.on(pair)) {
            String url = setUp(db, logged);
            Bare holder = client(db, url, GUARDED);
            Bare running = client(db, url, GUARDED);
            // The primary's clock is an hour ahead of the replica's, as far as tokens can tell.
            db.execute("UPDATE baton_bucket SET last_place = " + (System.currentTimeMillis() + 3_600_000) * 1000);
            pair.awaitReplica();
            pair.stallReplication();
            Answer.Granted first = (Answer.Granted) holder.attempt("name");
            Instant written = join(holder.store.cells().orElseThrow().compareAndSet("job", null, "ran", null))
                    .now();
            holder.close();

            pair.primary().kill();
            pair.promoteReplica();

            // The old primary could have renewed the holder until it was killed.
            long promoted = System.nanoTime();
            Answer.Granted second = (Answer.Granted) client(db, url, GUARDED).attempt("name");
            assertThat(second.grant()).isGreaterThan(first.grant());
            assertThat(Duration.ofNanos(System.nanoTime() - promoted)).isGreaterThan(first.trust());
            assertThat(running.attempt("name")).isInstanceOf(Answer.Busy.class);
            assertThat(join(running.store.cells().orElseThrow().read("job")).remembersSince())
                    .isAfter(written);
        }
    }

    @Test
    void aReplicaThatMissedEvenTheFirstUsePausesToo() throws SQLException {
        ReplicatedSql pair = ReplicatedSql.startPostgres();
        try (Sandbox db = Sandbox.on(pair)) {
            String url = setUp(db, true);
            pair.awaitReplica();
            pair.stallReplication();
            client(db, url, GUARDED).close();
            pair.primary().kill();
            pair.promoteReplica();

            long promoted = System.nanoTime();
            client(db, url, GUARDED);

            assertThat(Duration.ofNanos(System.nanoTime() - promoted)).isGreaterThan(GUARDED);
        }
    }

    @Test
    void aPoolLeavesADemotedPrimaryAndALongerLeaseThanTheReplicaKnowsIsNotTrusted() throws SQLException {
        ReplicatedSql pair = ReplicatedSql.startMariaDb();
        try (Sandbox db = Sandbox.on(pair)) {
            db.connect(db.builder().lease(GUARDED)).close();
            pair.awaitReplica();
            pair.stallReplication();
            HikariDataSource pool = db.closeLater(new HikariDataSource());
            pool.setDataSource(Tap.wrap(DataSource.class, null, (method, arguments, proceed) -> switch (method) {
                case "getConnection" -> pair.primary().connect();
                case "getLoginTimeout" -> 0;
                default -> null;
            }));
            Bare client = new Bare(db, JdbcStores.of(pool), LONG_LEASE);
            eventually(() ->
                    assertThat(pool.getHikariPoolMXBean().getTotalConnections()).isEqualTo(10));
            Answer.Granted before = (Answer.Granted) client.attempt("name");
            Bare byUrl = new Bare(db, LONG_LEASE);

            ((MySqlServer) pair.primary()).setReadOnly(true);
            pair.promoteReplica();

            assertThat(client.attempt("other")).isInstanceOf(Answer.Paused.class);
            assertThat(byUrl.attempt("other")).isInstanceOf(Answer.Paused.class);
            assertThat(join(client.store.status()).location())
                    .contains(":" + pair.primary().port());
            assertThat(before.trust()).isEqualTo(Duration.ofSeconds(10));
        }
    }

    @Test
    void aClientReturnsToAPrimaryThatWasReadOnlyForAWhile() throws SQLException {
        ReplicatedSql pair = ReplicatedSql.startMariaDb();
        try (Sandbox db = Sandbox.on(pair)) {
            Bare client = new Bare(db, LONG_LEASE);
            MySqlServer primary = (MySqlServer) pair.primary();

            primary.setReadOnly(true);
            assertThatThrownBy(() -> client.attempt("name")).hasMessageContaining("read-only");
            primary.setReadOnly(false);

            assertThat(client.attempt("name")).isInstanceOf(Answer.Granted.class);
            assertThat(join(client.store.status()).location()).contains(":" + primary.port());
        }
    }

    /** Creates the tables as a migration tool would, and returns the URL of a user who may only use them. */
    private static String setUp(Sandbox db, boolean logged) throws SQLException {
        if (logged) {
            db.createLoggedTables();
        } else {
            db.createTables();
        }
        String url = db.createUser();
        db.grant("SELECT, INSERT, UPDATE, DELETE");
        return url;
    }

    private static Bare client(Sandbox db, String url, Duration lease) {
        return new Bare(db, new JdbcStoreProvider().at(url), lease);
    }
}
