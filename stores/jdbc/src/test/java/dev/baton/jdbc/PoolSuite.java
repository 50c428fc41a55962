package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.LONGEST_WAIT;
import static dev.baton.jdbc.Waits.eventually;
import static dev.baton.jdbc.Waits.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.spi.Answer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;

/** Baton shares the application's data source without getting in its way. */
interface PoolSuite extends Sandboxed.Source {

    @Sandboxed
    default void ofClientsThatRaceForANewNameAtEveryIsolationLevelOneWins(Sandbox db) {
        List<Integer> levels = List.of(
                Connection.TRANSACTION_READ_UNCOMMITTED,
                Connection.TRANSACTION_READ_COMMITTED,
                Connection.TRANSACTION_REPEATABLE_READ,
                Connection.TRANSACTION_SERIALIZABLE);
        db.connect();
        List<Bare> clients = together(32, i -> {
            int level = levels.get(i % 4);
            boolean autoCommit = i % 8 < 4;
            DataSource source = Tap.dataSource(() -> {
                Connection connection = db.open();
                connection.setTransactionIsolation(level);
                connection.setAutoCommit(autoCommit);
                return connection;
            });
            return new Bare(db, JdbcStores.of(source), Sandbox.LONG_LEASE);
        });

        for (String name : List.of("a", "b", "c", "d", "e")) {
            List<Answer> answers =
                    together(32, i -> clients.get(i).claim(clients.get(i).exclusive(name)));

            assertThat(answers).filteredOn(Answer.Granted.class::isInstance).hasSize(1);
            assertThat(answers).filteredOn(Answer.Waiting.class::isInstance).hasSize(31);
        }
    }

    @Sandboxed
    default void threadsThatCommitSlowlyUnderTheLockShareAPoolOfFourAndLoseNoUpdate(Sandbox db) throws SQLException {
        HikariDataSource pool = db.pool(4);
        List<Baton> clients = List.of(db.connect(db.builder().store(JdbcStores.of(pool))), db.connect());
        db.execute("CREATE TABLE tally (total INTEGER)", "INSERT INTO tally VALUES (0)");

        together(
                50,
                thread -> clients.get(thread % 2).lock("tally").call(LONGEST_WAIT, hold -> {
                    try (Connection connection = pool.getConnection()) {
                        long total = Sandbox.number(connection, "SELECT total FROM tally");
                        connection.setAutoCommit(false);
                        Sandbox.execute(connection, "UPDATE tally SET total = " + (total + 1));
                        Thread.sleep(5);
                        connection.commit();
                        return total;
                    }
                }));

        assertThat(db.number("SELECT total FROM tally")).isEqualTo(50);
    }

    @Sandboxed
    default void aHoldIsRenewedWhileThePoolIsExhausted(Sandbox db) throws Exception {
        HikariDataSource pool = db.pool(2);
        Hold hold = db.connect(db.builder().store(JdbcStores.of(pool)).lease(Duration.ofSeconds(8)))
                .lock("name")
                .acquire(LONGEST_WAIT);

        try (Connection last = pool.getConnection()) {
            String query = "SELECT MAX(expires_at) FROM baton_claim";
            long expiry = Sandbox.number(last, query);
            eventually(() -> assertThat(Sandbox.number(last, query)).isGreaterThan(expiry));
        }

        assertThat(hold.isValid()).isTrue();
    }

    @Sandboxed
    default void aConnectionGoesBackAsItCame(Sandbox db) throws Exception {
        AtomicInteger borrowed = new AtomicInteger();
        Map<Connection, String> before = new ConcurrentHashMap<>();
        DataSource neverResets = Tap.dataSource(() -> {
            Connection connection = db.open();
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            connection.setAutoCommit(false);
            before.put(connection, settings(db, connection));
            borrowed.incrementAndGet();
            return Tap.wrap(
                    Connection.class,
                    connection,
                    (method, arguments, proceed) ->
                            method.equals("close") ? borrowed.decrementAndGet() : proceed.call());
        });
        Baton baton = db.builder().store(JdbcStores.of(neverResets)).connect();
        db.connect().lock("busy").lock();
        assertThat(baton.lock("busy").tryAcquire(Duration.ofMillis(500))).isEmpty();

        baton.close();

        eventually(() -> assertThat(borrowed).hasValue(0));
        for (Map.Entry<Connection, String> entry : before.entrySet()) {
            assertThat(settings(db, entry.getKey())).isEqualTo(entry.getValue());
        }
    }

    private static String settings(Sandbox db, Connection connection) throws SQLException {
        String query = switch (db.dialect) {
            case "postgresql" -> "SELECT name, setting FROM pg_settings UNION ALL SELECT pg_listening_channels(), ''";
            case "mysql" -> "SHOW SESSION VARIABLES WHERE Variable_name RLIKE 'timeout|isolation|autocommit|dive'";
            case "h2" -> "SELECT LOCK_TIMEOUT(), ''";
            default -> "SELECT * FROM pragma_synchronous, pragma_busy_timeout";
        };
        StringBuilder settings = new StringBuilder(connection.getAutoCommit() + " "
                + connection.getTransactionIsolation() + " " + connection.getNetworkTimeout());
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                settings.append('\n').append(rows.getString(1)).append('=').append(rows.getString(2));
            }
        }
        connection.rollback();
        return settings.toString();
    }

    @Sandboxed
    default void theStoreGoesOnAfterItsThreadHasMetAnError(Sandbox db) {
        AtomicBoolean heapIsFull = new AtomicBoolean();
        Bare client = new Bare(
                db,
                JdbcStores.of(Tap.on(db, sql -> {
                    if (heapIsFull.get()) {
                        throw new OutOfMemoryError("for the test");
                    }
                })),
                LONG_LEASE);

        heapIsFull.set(true);
        assertThatThrownBy(() -> client.attempt("name")).hasMessageContaining("for the test");
        heapIsFull.set(false);

        eventually(() -> assertThat(client.store.claim(client.exclusive("name"), false))
                .succeedsWithin(LONGEST_WAIT)
                .isInstanceOf(Answer.Granted.class));
    }

    /** An interrupted thread can neither sleep nor wait for a connection. */
    @Sandboxed
    default void theStoresThreadDoesNotStayInterrupted(Sandbox db) {
        AtomicReference<Thread> worker = new AtomicReference<>();
        Bare client = new Bare(db, JdbcStores.of(Tap.on(db, sql -> worker.set(Thread.currentThread()))), LONG_LEASE);

        worker.get().interrupt();

        eventually(() -> assertThat(worker.get().isInterrupted()).isFalse());
        assertThat(client.attempt("name")).isInstanceOf(Answer.Granted.class);
    }
}
