package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LEASE;
import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.LONGEST_WAIT;
import static dev.baton.jdbc.Waits.eventually;
import static dev.baton.jdbc.Waits.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.inspect.Inspector;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Order;

/** The tables are created, kept small, and may be taken away. */
interface TablesSuite extends Sandboxed.Source {

    @Sandboxed
    default void clientsThatStartTogetherOnAnEmptyDatabaseShareOneLock(Sandbox db) {
        List<Answer> answers = Waits.together(8, number -> {
            Bare client = new Bare(db, LONG_LEASE);
            return client.claim(client.exclusive("first"));
        });

        assertThat(answers).filteredOn(Answer.Granted.class::isInstance).hasSize(1);
        assertThat(answers).filteredOn(Answer.Waiting.class::isInstance).hasSize(7);
    }

    @Sandboxed
    default void lookingAtAnEmptyDatabaseCreatesNothing(Sandbox db) {
        Inspector inspector = db.closeLater(db.builder().inspect());

        assertThat(inspector.locks("")).isEmpty();
        assertThat(inspector.jobs("")).isEmpty();
        assertThat(inspector.show("name").lock().isFree()).isTrue();
        assertThat(inspector.revoke("name", "0123456789abcdef-1")).isFalse();
        assertThat(inspector.diagnose()).anyMatch(finding -> finding.detail().contains("not set up"));
        assertThatThrownBy(db::countClaims).isInstanceOf(SQLException.class);
    }

    @Sandboxed
    default void aNewerFormatIsRefusedByName(Sandbox db) throws SQLException {
        db.connect().close();
        db.execute("UPDATE baton_format SET version = 2");

        assertThatThrownBy(db::connect)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("format version 2");
        assertThat(db.closeLater(db.builder().inspect()).diagnose())
                .anyMatch(finding -> finding.check().equals("format") && finding.severity() == Finding.Severity.ERROR);
    }

    @Sandboxed
    default void anUnusedNameLeavesNoRowAndItsTokenRisesThoughTheClockStepsBack(Sandbox db) throws Exception {
        Baton baton = db.connect();
        // As if the clock had been a day ahead, for the first hold only.
        long tomorrow =
                db.number("SELECT since FROM baton_claim") + Duration.ofDays(1).toNanos() / 1000;
        db.execute("UPDATE baton_bucket SET last_place = " + tomorrow);
        long first = baton.lock("name").call(LONGEST_WAIT, Hold::token);
        assertThat(first).isGreaterThan(tomorrow * 1024);

        assertThat(db.countClaims()).isZero();
        assertThat(db.number("SELECT COUNT(*) FROM baton_bucket")).isEqualTo(Key.BUCKETS);
        long later = db.connect().lock("name").call(LONGEST_WAIT, Hold::token);
        assertThat(later).isGreaterThan(first);
    }

    @Sandboxed
    @Order(0)
    default void whatADeadClientLeftIsSweptByOneInAnotherNamespace(Sandbox db) throws Exception {
        Bare dead = new Bare(db, LONG_LEASE);
        dead.queue(600, "queue", Claim.LOCK_CAPACITY);
        dead.claim(dead.exclusive("single"));
        join(dead.store.cells().orElseThrow().compareAndSet("brief", null, "value", Duration.ofSeconds(1)));
        join(dead.store.cells().orElseThrow().compareAndSet("lasting", null, "value", null));
        dead.close();
        db.execute("UPDATE baton_claim SET expires_at = 1 WHERE id <> 'marker'");

        db.connect(db.builder().namespace("other").lease(LEASE));

        eventually(() -> assertThat(db.countClaims()).isZero());
        eventually(() -> assertThat(db.number("SELECT COUNT(*) FROM baton_cell WHERE written_at > 0"))
                .isOne());
    }

    @Sandboxed
    @Order(0)
    default void tablesThatVanishAreNamedAndWorkAgainOnceEarlierLeasesHaveRunOut(Sandbox db) throws Exception {
        Bare holder = new Bare(db, LEASE.multipliedBy(2));
        Baton other = db.connect(db.builder().lease(LEASE));
        long asked = System.nanoTime();
        Answer.Granted first = (Answer.Granted) holder.claim(holder.exclusive("name"));
        holder.close();

        db.dropTables();
        assertThatThrownBy(() -> other.lock("name").tryLock())
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("tables are missing");
        db.createTables();

        try (Hold second = other.lock("name").acquire(LONGEST_WAIT)) {
            assertThat(Duration.ofNanos(System.nanoTime() - asked)).isGreaterThan(first.trust());
            assertThat(second.token()).isGreaterThan(first.grant() * 1024);
        }
    }

    @Sandboxed
    default void anEmptiedTableGrantsNothingWhileAForgottenHolderMayBeValid(Sandbox db) throws SQLException {
        Bare holder = new Bare(db, LONG_LEASE);
        Bare other = new Bare(db, LONG_LEASE);
        Claim held = holder.exclusive("name");
        holder.claim(held);

        db.execute("DELETE FROM baton_claim");

        assertThat(other.claim(other.exclusive("name"))).isInstanceOf(Answer.Paused.class);
        assertThat(holder.renew(held)).isInstanceOf(Answer.Gone.class);
    }

    @Sandboxed
    default void aRunningClientPausesTablesThatANewcomerTookForNew(Sandbox db) throws SQLException {
        Bare holder = new Bare(db, LONG_LEASE);
        Claim held = holder.exclusive("name");
        holder.claim(held);
        db.dropTables();
        Bare newcomer = new Bare(db, LONG_LEASE);

        assertThat(holder.renew(held)).isInstanceOf(Answer.Gone.class);

        assertThat(newcomer.claim(newcomer.exclusive("other"))).isInstanceOf(Answer.Paused.class);
    }

    @Sandboxed
    default void theLongestLeaseIsForgottenOnceNoClientHasHadItForLong(Sandbox db) throws SQLException {
        String longest = "SELECT longest_lease FROM baton_format";
        Bare patient = new Bare(db, LONG_LEASE);
        new Bare(db, LEASE);
        assertThat(db.number(longest)).isEqualTo(LONG_LEASE.toMillis());

        db.execute("UPDATE baton_claim SET since = 1 WHERE id = 'marker'");
        new Bare(db, LEASE);
        assertThat(db.number(longest)).isEqualTo(LEASE.toMillis());

        patient.attempt("name");
        assertThat(db.number(longest)).isEqualTo(LONG_LEASE.toMillis());
    }
}
