package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.StoreSetupException;
import dev.baton.spi.Answer;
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
    void postgresRemembersAHolderThoughItCommitsAsynchronouslyByDefault() {
        try (SqlServer server = PostgresServer.start("--synchronous_commit=off", "--wal_writer_delay=10s")) {
            assertHoldersOutliveACrash(server);
        }
    }

    @Test
    void h2RemembersAHolderThoughItWritesLateByDefault() {
        try (SqlServer server = H2Server.start()) {
            assertHoldersOutliveACrash(server);
        }
    }

    @Test
    void mariaDbRemembersAHolderAndIsRefusedOnceItIsReadOnly() {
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

            Baton newcomer = db.connect();

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Sandbox.LEASE);
            assertThat(newcomer.lock("name").tryLock()).isTrue();
        }
    }

    /** The crash may undo the hand-over, which is not flushed. That must let nobody in ahead of the successor. */
    private static void assertHoldersOutliveACrash(SqlServer server) {
        try (Sandbox db = Sandbox.on(server)) {
            Bare client = new Bare(db, LONG_LEASE);
            Claim first = client.exclusive("name");
            Claim second = client.exclusive("name");
            long firstGrant = ((Answer.Granted) client.claim(first)).grant();
            client.claim(second);
            client.release(first);

            server.restart();

            assertThat(client.claim(client.exclusive("name"))).isInstanceOf(Answer.Waiting.class);
            client.release(first);
            assertThat(client.renew(second))
                    .isInstanceOfSatisfying(
                            Answer.Granted.class,
                            answer -> assertThat(answer.grant()).isGreaterThan(firstGrant));
        }
    }
}
