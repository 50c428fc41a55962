package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.LONGEST_WAIT;
import static dev.baton.jdbc.Waits.eventually;
import static dev.baton.jdbc.Waits.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.inspect.Inspector;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.testservers.sql.PgBouncer;
import dev.baton.testservers.sql.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is particular to PostgreSQL. */
class PostgresTest implements ServerSuite, DruidSuite {
    private static final String COUNT_SETS = "SELECT count(*) FROM pg_class WHERE relname = 'baton_claim'";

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

        holder.claim(holder.exclusive("slow"));
        waiter.claim(waiter.exclusive("slow"));

        // The slow queue makes the waiter listen. Until that second connection is up, the news comes by polling.
        eventually(() -> {
            Claim held = holder.exclusive("name" + names.incrementAndGet());
            holder.claim(held);
            waiter.claim(waiter.exclusive(held.name()));
            holder.release(held);
            assertThat(waiter.messengers).anyMatch(thread -> thread.startsWith("baton-sql-listen"));
        });
    }

    @Sandboxed
    void clientsShareServerConnectionsBehindATransactionPooler(Sandbox db) throws SQLException {
        db.execute("CREATE DATABASE pooled");
        String url = db.closeLater(PgBouncer.start(server))
                .uri()
                .replace("&prepareThreshold=0", "")
                .replace("/baton?", "/pooled?");
        List<Baton> clients = Stream.generate(() -> db.connect(db.builder().store(url)))
                .limit(4)
                .toList();
        List<Long> tokens = new ArrayList<>();

        Waits.together(4, client -> {
            for (int i = 0; i < 25; i++) {
                clients.get(client).lock("name").call(LONGEST_WAIT, hold -> tokens.add(hold.token()));
            }
            return true;
        });

        assertThat(tokens).hasSize(100).isSorted().doesNotHaveDuplicates();
        assertThat(clients.get(0).inspector().diagnose())
                .anyMatch(finding -> finding.detail().contains("pooler"));
    }

    @Sandboxed
    void aClaimInALoggedTableIsFlushedThoughItsRoleCommitsAsynchronously(Sandbox db) throws SQLException {
        db.connect().close();
        db.execute("ALTER TABLE baton_claim SET LOGGED");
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
        other.claim(other.shared("name"));
        UnfinishedCommits.ARMED.set(true);
        sleeper.store.claim(sleeper.shared("name"), true);
        join(UnfinishedCommits.CUT_SHORT);

        assertThat(other.store.claim(other.shared("name"), true))
                .succeedsWithin(lease)
                .isInstanceOf(Answer.Granted.class);
    }

    /** Clients that wait for the row itself are all woken by each commit, and search for frozen clients at great cost. */
    @Sandboxed
    void clientsThatWaitForABucketFormAQueueAndSeldomSearchForFrozenOnes(Sandbox db) throws SQLException {
        List<String> statements = new CopyOnWriteArrayList<>();
        List<Bare> clients =
                List.of(new Bare(db, JdbcStores.of(Tap.on(db, statements::add)), LONG_LEASE), new Bare(db, LONG_LEASE));
        Connection blocker = db.open();
        blocker.setAutoCommit(false);
        Sandbox.execute(blocker, "UPDATE baton_bucket SET last_place = last_place + 1");

        List<CompletableFuture<Answer>> answers = clients.stream()
                .map(client -> client.store.claim(client.shared("name"), true))
                .toList();

        eventually(() -> assertThat(db.number("SELECT COUNT(*) FROM pg_locks WHERE locktype = 'advisory'"
                        + " AND classid = 'baton_bucket'::regclass AND NOT granted"))
                .isOne());
        eventually(() -> assertThat(statements).anyMatch(sql -> sql.contains("pg_terminate_backend")));
        assertThat(statements.stream().takeWhile(sql -> !sql.contains("pg_terminate_backend")))
                .filteredOn(sql -> sql.contains("pg_advisory_xact_lock(tableoid"))
                .hasSizeGreaterThan(2);
        blocker.commit();
        assertThat(Waits.joinAll(answers)).hasOnlyElementsOfType(Answer.Granted.class);
    }

    @Sandboxed
    void aLockAndAnUnlockTakeOneRoundTripEach(Sandbox db) {
        assertThat(Tap.statementsOfALockAndUnlock(db)).hasSize(2);
    }

    @Sandboxed
    void locksWorkUnderTheSettingsThatAdministratorsImpose(Sandbox db) {
        String options = "-c default_transaction_isolation=serializable -c idle_session_timeout=200"
                + " -c statement_timeout=5000 -c bytea_output=escape -c extra_float_digits=-10 -c lock_timeout=1";
        ServerSuite.assertClientsTakeTurns(
                db, () -> db.builder().store(db.url + "&options=" + options.replace(" ", "%20")));
    }

    @Test
    void poolsThatTenantsLeftOnOtherSearchPathsShareTheTablesInPublic() throws SQLException {
        try (Sandbox db = Sandbox.database(server)) {
            db.connect().close();
            db.execute("CREATE SCHEMA north", "CREATE SCHEMA south");
            Baton north = connectWith(db, "SET search_path = north");
            Baton south = connectWith(db, "SET search_path = south, public");

            north.lock("name").lock();

            assertThat(south.lock("name").tryLock()).isFalse();
            assertThat(north.inspector().status().location()).contains(server.address(), db.name, "schema public");
            assertThat(db.number(COUNT_SETS)).isOne();
        }
    }

    @Test
    void clientsThatStartTogetherOnDifferentSearchPathsCreateOneSetOfTables() throws SQLException {
        try (Sandbox db = Sandbox.database(server)) {
            List<Baton> clients = Waits.together(4, tenant -> {
                String schema = "\"Tenant's ? " + tenant + '"';
                db.execute("CREATE SCHEMA " + schema);
                return connectWith(db, "SET search_path = " + schema);
            });

            assertThat(db.number(COUNT_SETS)).isOne();
            assertThat(clients.stream().map(client -> client.lock("name").tryLock()))
                    .containsOnlyOnce(true);
        }
    }

    @Test
    void rolesThatEachOwnASchemaShareOneSetOfTablesUnlessTheyAskForTwo() throws SQLException {
        try (Sandbox db = Sandbox.database(server)) {
            for (String role : List.of("orders", "billing")) {
                db.execute("CREATE USER " + role + " PASSWORD 'secret'", "CREATE SCHEMA AUTHORIZATION " + role);
            }
            db.connect(db.builder().store(db.urlAs("orders", "secret")))
                    .lock("name")
                    .lock();
            BatonBuilder billing = db.builder().store(db.urlAs("billing", "secret"));

            assertThatThrownBy(billing::connect)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContainingAll("\"orders\"", "USAGE", "currentSchema");
            db.execute(
                    "GRANT USAGE ON SCHEMA orders TO billing", "GRANT ALL ON ALL TABLES IN SCHEMA orders TO billing");
            assertThat(db.connect(billing).lock("name").tryLock()).isFalse();

            db.connect(db.builder().store(db.urlAs("billing", "secret") + "&currentSchema=billing"))
                    .close();
            Baton withOwnTables = db.connect(billing);
            assertThat(withOwnTables.lock("name").tryLock()).isTrue();
            assertThat(withOwnTables.inspector().diagnose())
                    .anyMatch(finding -> finding.severity() == Finding.Severity.WARNING
                            && finding.detail().contains("orders"));
            assertThatThrownBy(db::connect)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("billing, orders");
        }
    }

    private static Baton connectWith(Sandbox db, String setting) {
        HikariDataSource pool = db.pool(2);
        pool.setConnectionInitSql(setting);
        return db.connect(db.builder().store(JdbcStores.of(pool)));
    }
}
