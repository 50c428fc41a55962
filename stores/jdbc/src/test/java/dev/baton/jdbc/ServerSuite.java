package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LEASE;
import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.LONGEST_WAIT;
import static dev.baton.jdbc.Waits.eventually;
import static dev.baton.jdbc.Waits.join;
import static dev.baton.jdbc.Waits.joinAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.Hold;
import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.testkit.Direction;
import dev.baton.testkit.FaultProxy;
import dev.baton.testkit.Poll;
import dev.baton.testkit.Ports;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;

/** What holds on a database server, which has users, concurrent transactions and a network. */
interface ServerSuite extends SqlSuite {

    @Sandboxed
    default void aWrongPasswordIsNamedAndNotShown(Sandbox db) throws SQLException {
        db.open();

        assertThatThrownBy(db.builder().store(db.urlAs("baton", "not-the-secret"))::connect)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("password")
                .satisfies(e -> assertThat(BadInputTest.stackTrace(e)).doesNotContain("not-the-secret"));
    }

    @Sandboxed
    default void aUserWithoutDdlRightsIsToldWhatIsMissingAndWorksOnTheShippedTables(Sandbox db) throws Exception {
        String url = db.createUser();
        assertThatThrownBy(db.builder().store(url)::connect)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContainingAll("tables are missing", "store-" + db.dialect + ".sql");

        db.createTables();
        db.grant("SELECT");
        assertThatThrownBy(db.builder().store(url)::connect)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("lacks a right");
        assertThat(db.closeLater(db.builder().store(url).inspect()).diagnose())
                .anyMatch(finding -> finding.check().equals("rights") && finding.severity() == Finding.Severity.ERROR);

        db.grant("INSERT, UPDATE, DELETE");
        assertThat(db.connect(db.builder().store(url)).lock("name").tryLock()).isTrue();
    }

    @Sandboxed
    default void aHoldOutlivesTheRollbackOfTheTransactionItWasTakenIn(Sandbox db) throws Exception {
        HikariDataSource pool = db.pool(3);
        pool.setAutoCommit(false);
        Baton baton = db.connect(db.builder().store(JdbcStores.of(pool)));
        db.execute("CREATE TABLE orders (id INTEGER)");

        try (Connection connection = pool.getConnection()) {
            Sandbox.execute(connection, "INSERT INTO orders VALUES (1)");
            baton.lock("name").lock();
            connection.rollback();
        }

        assertThat(db.connect().lock("name").tryLock()).isFalse();
        assertThat(db.number("SELECT COUNT(*) FROM orders")).isZero();
    }

    @Sandboxed
    @Order(0)
    default void aClientThatFreezesInsideATransactionBlocksOthersForLessThanALease(Sandbox db) throws Exception {
        CompletableFuture<Void> frozen = new CompletableFuture<>();
        CompletableFuture<Void> thawed = new CompletableFuture<>();
        db.closeLater(() -> thawed.complete(null));
        Bare other = new Bare(db, LONG_LEASE);
        other.claim(other.shared("name"));
        AtomicBoolean locked = new AtomicBoolean();
        Duration lease = Duration.ofSeconds(10);
        Bare sleeper = new Bare(
                db,
                JdbcStores.of(Tap.on(db, sql -> {
                    if (locked.getAndSet(sql.contains("ORDER BY id FOR UPDATE"))) {
                        frozen.complete(null);
                        thawed.get();
                    }
                })),
                lease);
        Claim unfinished = sleeper.shared("name");
        CompletableFuture<Answer> lost = sleeper.store.claim(unfinished, true);
        join(frozen);

        long overtaker = ((Answer.Granted) Poll.join(other.store.claim(other.shared("name"), true), lease)).grant();

        thawed.complete(null);
        assertThat(join(lost.exceptionally(failure -> null)))
                .as("the frozen transaction had no effect")
                .matches(answer -> !(answer instanceof Answer.Granted late) || late.grant() > overtaker);
    }

    @Sandboxed
    @Order(0)
    default void aClaimThatExpiresWhileItsRenewalWaitsForALockIsGone(Sandbox db) throws Exception {
        // On H2, an administrator would take the blocker for a frozen client, and end its session.
        db.createTables();
        String url = db.createUser();
        db.grant("SELECT, INSERT, UPDATE, DELETE");
        Bare client = new Bare(db, new JdbcStoreProvider().at(url), LONG_LEASE);
        Claim claim = client.exclusive("name");
        client.claim(claim);
        Connection blocker = db.open();
        long now = db.number("SELECT MAX(expires_at) FROM baton_claim") - LONG_LEASE.toNanos() / 1000;
        long claimed = System.nanoTime();
        blocker.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        blocker.setAutoCommit(false);
        Sandbox.execute(blocker, "UPDATE baton_bucket SET last_place = last_place + 1");

        CompletableFuture<Answer> renewal = client.store.renew(List.of(claim)).get(0);
        assertThat(Poll.within(Duration.ofMillis(100), renewal::isDone)).isFalse();
        long expiry = now + (System.nanoTime() - claimed) / 1000;
        db.execute("UPDATE baton_claim SET expires_at = " + expiry + " WHERE id = '" + claim.id() + "'");
        blocker.commit();

        assertThat(join(renewal)).isInstanceOf(Answer.Gone.class);
    }

    @Sandboxed
    @Order(0)
    default void aSilentConnectionIsReplaced(Sandbox db) throws Exception {
        FaultProxy link = db.closeLater(FaultProxy.to(db.server.port()));
        Baton baton =
                db.connect(db.builder().store(through(link, db)).lease(LEASE).requestTimeout(Duration.ofSeconds(2)));

        link.stallOpenConnections(Direction.BOTH);

        try (Hold hold = baton.lock("name").acquire(LONGEST_WAIT)) {
            assertThat(hold.isValid()).isTrue();
        }
    }

    @Sandboxed
    default void waitingOnManyNamesTakesNoMoreConnectionsAndClosingLeavesNone(Sandbox db) {
        FaultProxy link = db.closeLater(FaultProxy.to(db.server.port()));
        Bare holder = new Bare(db, LONG_LEASE);
        Bare waiter = new Bare(db, new JdbcStoreProvider().at(through(link, db)), LONG_LEASE);
        List<Claim> held = IntStream.range(0, 1000)
                .mapToObj(i -> holder.exclusive("name" + i))
                .toList();
        holder.claimAll(held);
        joinAll(held.stream()
                .map(claim -> waiter.store.claim(waiter.exclusive(claim.name()), true))
                .toList());

        held.forEach(holder.store::release);

        eventually(() -> assertThat(waiter.notices).hasSameSizeAs(held));
        assertThat(link.openConnections()).isLessThanOrEqualTo(2);
        waiter.close();
        eventually(() -> assertThat(link.openConnections()).isZero());
    }

    private static String through(FaultProxy link, Sandbox db) {
        return db.url.replace(db.server.address(), Ports.HOST + ":" + link.port());
    }

    @Sandboxed
    default void aConnectionThatWasLeftInAnotherSchemaUsesTheSameTables(Sandbox db) throws SQLException {
        db.connect().lock("name").lock();
        String tenant = db.name + "_tenant";
        db.execute("CREATE SCHEMA " + tenant);
        HikariDataSource pool = db.pool(2);
        pool.setConnectionInitSql((db.dialect.equals("postgresql") ? "SET search_path = " : "USE ") + tenant);

        assertThat(db.connect(db.builder().store(JdbcStores.of(pool)))
                        .lock("name")
                        .tryLock())
                .isFalse();
    }

    /** Has three clients contend for one lock and for many others, and checks the order of the tokens. */
    static void assertClientsTakeTurns(Sandbox db, Supplier<BatonBuilder> builder) {
        List<Baton> clients =
                Stream.generate(() -> db.connect(builder.get())).limit(3).toList();
        List<Long> tokens = new ArrayList<>();
        Waits.together(6, thread -> {
            Baton baton = clients.get(thread % 3);
            for (int i = 0; i < 10; i++) {
                baton.lock("name").call(LONGEST_WAIT, hold -> tokens.add(hold.token()));
            }
            List<String> names =
                    IntStream.range(0, 20).mapToObj(i -> thread + "-" + i).toList();
            return baton.multiLock(names).call(LONGEST_WAIT, Hold::tokens);
        });
        assertThat(tokens).hasSize(60).isSorted().doesNotHaveDuplicates();
        assertThat(clients.get(0).job("job").runOnce(Instant.now(), () -> {})).isTrue();
        assertThat(clients.get(0).inspector().jobs("")).hasSize(1);
        assertThat(clients.get(0).inspector().diagnose())
                .noneMatch(finding -> finding.severity() == Finding.Severity.ERROR);
    }
}
