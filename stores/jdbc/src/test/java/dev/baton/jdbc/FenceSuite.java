package dev.baton.jdbc;

import static dev.baton.jdbc.Waits.LONGEST_WAIT;
import static dev.baton.jdbc.Waits.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StaleTokenException;
import dev.baton.StoreSetupException;
import dev.baton.testkit.Child;
import dev.baton.testkit.ChildJvm;
import dev.baton.testkit.Poll;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.Order;

/** The fence. Most holds here come from another store, as they may. */
interface FenceSuite extends Sandboxed.Source {

    @Sandboxed
    @Order(0)
    default void aHolderThatWasFrozenPastItsLeaseCannotSell(Sandbox db) throws Exception {
        Baton successor = db.connect();
        createTable(db);
        db.execute("CREATE TABLE stock (units INTEGER)", "INSERT INTO stock VALUES (100)");
        Child frozen = db.closeLater(ChildJvm.start(Seller.class, db.url));
        frozen.awaitLine("holding");
        freeze(db, frozen);

        try (Hold hold = successor.lock("stock").acquire(LONGEST_WAIT)) {
            Seller.sell(db.open(), hold);
        }
        frozen.send("go on");
        frozen.thaw();

        assertThat(frozen.awaitLine("outcome")).contains("refused");
        assertThat(db.number("SELECT units FROM stock")).isEqualTo(99);
    }

    /** On SQLite, a process that is frozen in the middle of a renewal stops all others, so this picks another moment. */
    private static void freeze(Sandbox db, Child child) throws SQLException {
        child.freeze();
        while (db.server == null) {
            try (Connection probe = db.open()) {
                Sandbox.execute(probe, "PRAGMA busy_timeout = 500");
                Sandbox.execute(probe, "BEGIN IMMEDIATE");
                return;
            } catch (SQLException locked) {
                child.thaw();
                db.execute("BEGIN IMMEDIATE");
                child.freeze();
            }
        }
    }

    @Sandboxed
    default void aSuccessorWaitsForTheTransactionThatPassedBeforeIt(Sandbox db) throws Exception {
        createTable(db);
        db.execute("CREATE TABLE stock (units INTEGER)", "INSERT INTO stock VALUES (100)");
        Baton locks = memory(db);
        Hold earlier = closed(locks.lock("stock").acquire(LONGEST_WAIT));
        Hold later = locks.lock("stock").acquire(LONGEST_WAIT);
        Connection slow = transaction(db);
        JdbcFence.check(slow, earlier);

        CompletableFuture<Long> seen = Waits.start(() -> {
            Connection connection = transaction(db);
            JdbcFence.check(connection, later);
            return Sandbox.number(connection, "SELECT units FROM stock");
        });
        assertThat(Poll.within(Duration.ofMillis(500), seen::isDone)).isFalse();
        Sandbox.execute(slow, "UPDATE stock SET units = 99");
        slow.commit();

        assertThat(join(seen)).isEqualTo(99);
    }

    @Sandboxed
    default void everyNameOfAHoldIsCheckedExactlyAndAnyNumberOfTimes(Sandbox db) throws Exception {
        createTable(db);
        Baton locks = memory(db);
        Hold both = closed(locks.multiLock("a", "z\0").acquire(LONGEST_WAIT));
        Connection connection = transaction(db);
        for (Hold hold : new Hold[] {
            both,
            closed(locks.multiLock("A", "a ", "z").acquire(LONGEST_WAIT)),
            both,
            locks.lock("z\0").acquire(LONGEST_WAIT)
        }) {
            JdbcFence.check(connection, hold);
            connection.commit();
        }

        assertThatThrownBy(() -> JdbcFence.check(connection, both))
                .isInstanceOf(StaleTokenException.class)
                .hasMessageContaining("z\\u0000");
    }

    @Sandboxed
    default void aCheckThatCouldNotProtectIsRefused(Sandbox db) throws Exception {
        Baton locks = memory(db);
        Hold exclusive = locks.lock("a").acquire(LONGEST_WAIT);
        Hold shared = locks.readWriteLock("b").readLock().acquire(LONGEST_WAIT);

        assertThatThrownBy(() -> JdbcFence.check(db.open(), exclusive)).hasMessageContaining("auto-commit");
        assertThatThrownBy(() -> JdbcFence.check(transaction(db), shared)).hasMessageContaining("exclusive");
        assertThatThrownBy(() -> JdbcFence.check(transaction(db), exclusive))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("JdbcFence.createTable");
    }

    @Sandboxed
    default void aSnapshotThatMissesAnEarlierHoldersCommitFailsTheCheck(Sandbox db) throws Exception {
        createTable(db);
        db.execute("CREATE TABLE stock (units INTEGER)", "INSERT INTO stock VALUES (100)");
        if (db.server == null) {
            db.execute("PRAGMA journal_mode = WAL");
        }
        Baton locks = memory(db);
        // The name has no row in the first round, and has one in the second.
        for (int round = 0; round < 2; round++) {
            Connection stale = snapshot(db);
            try (Hold earlier = locks.lock("stock").acquire(LONGEST_WAIT)) {
                Seller.sell(db.open(), earlier);
            }
            try (Hold hold = locks.lock("stock").acquire(LONGEST_WAIT)) {
                assertThatThrownBy(() -> JdbcFence.check(stale, hold)).isInstanceOf(SQLException.class);
                stale.rollback();
                Connection current = snapshot(db);
                JdbcFence.check(current, hold);
                current.commit();
            }
        }
    }

    private static Connection snapshot(Sandbox db) throws SQLException {
        Connection connection = transaction(db);
        if (db.server != null) {
            connection.setTransactionIsolation(
                    db.dialect.equals("h2")
                            ? Connection.TRANSACTION_SERIALIZABLE
                            : Connection.TRANSACTION_REPEATABLE_READ);
        }
        Sandbox.number(connection, "SELECT units FROM stock");
        return connection;
    }

    @Sandboxed
    default void oldRowsAreDeletedAndTheirStaleHoldersStayRefused(Sandbox db) throws Exception {
        createTable(db);
        Baton locks = memory(db);
        Hold longHeld = locks.lock("long").acquire(LONGEST_WAIT);
        Hold stale = closed(locks.lock("old").acquire(LONGEST_WAIT));
        Hold successor = closed(locks.lock("old").acquire(LONGEST_WAIT));
        Connection connection = transaction(db);
        JdbcFence.check(connection, longHeld);
        JdbcFence.check(connection, successor);
        insertNewerRows(connection, Math.max(successor.token(), longHeld.token()), 10_020);
        connection.commit();

        DataSource pool = db.pool(1);
        JdbcFence.createTable(pool);
        assertThat(Poll.within(LONGEST_WAIT, () -> rows(db) == 10_001))
                .as("10,000 names and the greatest pruned token remain")
                .isTrue();

        assertThatThrownBy(() -> JdbcFence.check(connection, stale)).isInstanceOf(StaleTokenException.class);
        connection.rollback();
        JdbcFence.check(connection, longHeld);
    }

    private static void insertNewerRows(Connection connection, long above, int count) throws SQLException {
        int rowsAtOnce = 20;
        String values = String.join(", ", Collections.nCopies(rowsAtOnce, "(?, ?)"));
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO baton_fence VALUES " + values)) {
            for (int row = 0; row < count; row++) {
                insert.setBytes(2 * (row % rowsAtOnce) + 1, ("order:" + row).getBytes(UTF_8));
                insert.setLong(2 * (row % rowsAtOnce) + 2, above + 1 + row);
                if (row % rowsAtOnce == rowsAtOnce - 1) {
                    insert.executeUpdate();
                }
            }
        }
    }

    private static long rows(Sandbox db) {
        try {
            return db.number("SELECT COUNT(*) FROM baton_fence");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void createTable(Sandbox db) {
        Waits.together(3, process -> {
            JdbcFence.createTable(Tap.dataSource(() -> transaction(db)));
            return true;
        });
    }

    private static Baton memory(Sandbox db) {
        return db.connect(db.builder().store("mem:fence" + System.identityHashCode(db)));
    }

    private static Hold closed(Hold hold) {
        hold.close();
        return hold;
    }

    private static Connection transaction(Sandbox db) throws SQLException {
        Connection connection = db.open();
        connection.setAutoCommit(false);
        return connection;
    }
}
