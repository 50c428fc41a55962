package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.PATIENCE;
import static dev.baton.jdbc.Waits.eventually;
import static dev.baton.jdbc.Waits.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Inspector;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.testservers.sql.PgBouncer;
import dev.baton.testservers.sql.PostgresServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;

/** What is particular to PostgreSQL. */
class PostgresTest implements ServerSuite {
    @AutoClose
    static final PostgresServer server = PostgresServer.start();

    @Override
    public Sandbox sandbox() {
        return Sandbox.on(server);
    }

    @Sandboxed
    void aWaiterHearsOfItsGrantByNotification(Sandbox db) {
        Bare holder = new Bare(db, LONG_LEASE);
        Bare waiter = new Bare(db, LONG_LEASE);
        AtomicInteger names = new AtomicInteger();

        // Until the second connection is up, the news comes by polling.
        eventually(() -> {
            Claim held = holder.exclusive("name" + names.incrementAndGet());
            holder.claim(held);
            waiter.claim(waiter.exclusive(held.name()));
            holder.release(held);
            assertThat(waiter.messengers).anyMatch(thread -> thread.startsWith("baton-sql-listen"));
        });
    }

    @Sandboxed
    void clientsShareServerConnectionsBehindATransactionPooler(Sandbox db) {
        String url = db.closeLater(PgBouncer.start(server)).uri().replace("&prepareThreshold=0", "");
        List<Baton> clients = Stream.generate(() -> db.connect(db.builder().store(url)))
                .limit(4)
                .toList();
        List<Long> tokens = new ArrayList<>();

        Waits.together(4, client -> {
            for (int i = 0; i < 25; i++) {
                clients.get(client).lock("name").call(PATIENCE, hold -> tokens.add(hold.token()));
            }
            return true;
        });

        assertThat(tokens).hasSize(100).isSorted().doesNotHaveDuplicates();
        assertThat(clients.get(0).inspector().diagnose())
                .anyMatch(finding -> finding.detail().contains("pooler"));
    }

    @Sandboxed
    void aClaimWaitsForDiskAndStandbyThoughItsRoleDoesNot(Sandbox db) throws SQLException {
        db.connect().close();
        db.execute("CREATE TABLE commits (setting text)", """
                CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
                $$ BEGIN INSERT INTO commits VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$""", """
                CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON baton_claim
                INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()""");

        for (String setting : List.of("off", "local")) {
            db.connect(db.builder().store(db.url + "&options=-c%20synchronous_commit=" + setting))
                    .lock(setting)
                    .lock();
        }

        assertThat(db.number("SELECT count(*) FROM commits WHERE setting = 'on'"))
                .isEqualTo(2);
    }

    @Sandboxed
    void requestsThatMeetALockedTableLeaveNoBackendsWaiting(Sandbox db) throws SQLException {
        db.connect().close();
        Inspector inspector =
                db.closeLater(db.builder().requestTimeout(Duration.ofSeconds(1)).inspect());
        Sandbox.execute(db.open(), "BEGIN; LOCK TABLE baton_claim");

        assertThatThrownBy(() -> inspector.show("name")).isInstanceOf(StoreUnavailableException.class);

        eventually(() -> assertThat(db.number(
                        "SELECT count(*) FROM pg_locks WHERE relation = 'baton_claim'::regclass AND NOT granted"))
                .isZero());
    }

    @Sandboxed
    void aReadOnlyDatabaseIsNamed(Sandbox db) {
        db.connect().close();

        assertThatThrownBy(db.builder().store(db.url + "&options=-c%20default_transaction_read_only=on")::connect)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("read-only");
    }

    @Sandboxed
    void aClientThatFreezesHalfwayThroughARequestIsEvicted(Sandbox db) {
        Duration lease = Duration.ofSeconds(10);
        Bare other = new Bare(db, LONG_LEASE);
        String url = db.url + "&prepareThreshold=0&socketFactory=" + UnfinishedCommits.class.getName();
        Bare sleeper = new Bare(db, new JdbcStoreProvider().at(url), lease);
        sleeper.store.claim(sleeper.exclusive("name"), true);
        join(UnfinishedCommits.CUT_SHORT);

        assertThat(other.store.claim(other.exclusive("name"), true))
                .succeedsWithin(lease)
                .isInstanceOf(Answer.Granted.class);
    }
}
