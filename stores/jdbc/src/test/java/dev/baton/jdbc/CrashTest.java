package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.StoreSetupException;
import dev.baton.spi.Answer;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.testservers.sql.H2Server;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.sql.SqlServer;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Tests that upset a whole database, and so have a server each. */
@Execution(ExecutionMode.CONCURRENT)
class CrashTest {

    @Test
    void postgresPausesAfterACrashHasEmptiedItsUnloggedTableAndKeepsItsJobs() {
        try (SqlServer server = PostgresServer.start();
                Sandbox db = Sandbox.on(server)) {
            Bare holder = new Bare(db, LONG_LEASE);
            Bare other = new Bare(db, LONG_LEASE);
            Cells cells = other.store.cells().orElseThrow();
            Cell job = join(cells.compareAndSet("job", null, "ran", null));
            Claim held = holder.exclusive("name");
            holder.claim(held);

            server.restart();

            assertThat(other.attempt("name")).isInstanceOf(Answer.Paused.class);
            assertThat(join(other.store.status()).pausedFor()).isGreaterThan(LONG_LEASE.dividedBy(2));
            assertThat(holder.renew(held)).isInstanceOf(Answer.Gone.class);
            assertThat(join(cells.read("job")))
                    .extracting(Cell::value, Cell::remembersSince)
                    .containsExactly("ran", job.remembersSince());
        }
    }

    @Test
    void postgresRemembersAHolderInALoggedTableThoughItCommitsAsynchronouslyByDefault() throws SQLException {
        try (SqlServer server = PostgresServer.start("--synchronous_commit=off", "--wal_writer_delay=10s")) {
            assertHoldersOutliveACrash(server);
        }
    }

    @Test
    void h2RemembersAHolderThoughItWritesLateByDefault() throws SQLException {
        try (SqlServer server = H2Server.start()) {
            assertHoldersOutliveACrash(server);
        }
    }

    @Test
    void mariaDbRemembersAHolderAndIsRefusedOnceItIsReadOnly() throws SQLException {
        try (SqlServer server = MySqlServer.startMariaDb("--log-bin=log");
                Sandbox db = Sandbox.on(server)) {
            assertHoldersOutliveACrash(server);
            Bare running = new Bare(db, Sandbox.LONG_LEASE);
            assertThat(Waits.join(running.store.diagnose()))
                    .anyMatch(finding -> finding.detail().contains("sync_binlog is 0"));

            server.execute("SET GLOBAL read_only = 1");

            assertThatThrownBy(() -> running.attempt("name")).hasMessageContaining("read-only");
            assertThatThrownBy(db::connect)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("read-only");
        }
    }

    @Test
    void aClientThatStartsOnAnEmptiedTableWaitsOutTheLongestEarlierLease() throws SQLException {
        try (Sandbox db = Sandbox.sqlite()) {
            db.connect(db.builder().lease(Sandbox.LEASE)).close();
            db.execute("DELETE FROM baton_claim");
            long start = System.nanoTime();

            Baton newcomer = db.connect(db.builder().lease(Sandbox.LEASE));

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Sandbox.LEASE);
            assertThat(newcomer.lock("name").tryLock()).isTrue();
        }
    }

    private static void assertHoldersOutliveACrash(SqlServer server) throws SQLException {
        try (Sandbox db = Sandbox.on(server)) {
            db.createLoggedTables();
            Bare client = new Bare(db, LONG_LEASE);
            Claim held = client.exclusive("name");
            long grant = ((Answer.Granted) client.claim(held)).grant();

            server.restart();

            assertThat(client.attempt("name"))
                    .isInstanceOf(db.dialect.equals("h2") ? Answer.Busy.class : Answer.Paused.class);
            assertThat(client.renew(held))
                    .isInstanceOfSatisfying(
                            Answer.Granted.class,
                            answer -> assertThat(answer.grant()).isEqualTo(grant));
        }
    }
}
