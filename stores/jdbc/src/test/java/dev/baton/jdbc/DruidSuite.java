package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.druid.pool.DruidDataSource;
import dev.baton.Baton;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Baton works through Druid's pool and its filters. The databases that have it can also skip locked rows. */
interface DruidSuite extends Sandboxed.Source {

    private static DruidDataSource druid(Sandbox db, String filters) throws SQLException {
        DruidDataSource pool = db.closeLater(new DruidDataSource());
        pool.setUrl(db.url);
        pool.setFilters(filters);
        pool.setTestWhileIdle(false);
        return pool;
    }

    @Sandboxed
    default void locksWorkThroughTheWallFilter(Sandbox db) throws SQLException {
        DruidDataSource pool = druid(db, "stat,wall");

        ServerSuite.assertClientsTakeTurns(db, () -> db.builder().store(JdbcStores.of(pool)));

        assertThat(pool.getActiveCount()).as("one connection for each client").isEqualTo(3);
    }

    @Sandboxed
    default void aPoolThatTakesBackAbandonedConnectionsNeverGetsBatons(Sandbox db) throws Exception {
        DruidDataSource pool = druid(db, "stat");
        pool.setRemoveAbandoned(true);
        Baton baton = db.connect(db.builder().store(JdbcStores.of(pool)));
        baton.lock("name").lock();

        pool.setRemoveAbandonedTimeoutMillis(0);

        assertThat(pool.removeAbandoned()).isZero();
        assertThat(pool.getActiveCount()).isZero();
        assertThat(baton.lock("other").tryLock()).isTrue();
        assertThat(db.connect().lock("name").tryLock()).isFalse();
    }

    @Sandboxed
    default void aNameThatAnotherTransactionKeepsLockedHoldsUpNoOtherRenewal(Sandbox db) throws SQLException {
        Bare client = new Bare(db, LONG_LEASE);
        List<Claim> claims = List.of(client.exclusive("blocked"), client.exclusive("free"));
        client.claimAll(claims);
        Connection blocker = db.open();
        blocker.setAutoCommit(false);
        Sandbox.execute(
                blocker,
                "UPDATE baton_bucket SET last_place = last_place + 1 WHERE id = "
                        + Key.of("default", "blocked").bucket());

        List<CompletableFuture<Answer>> renewals = client.store.renew(claims);
        assertThat(join(renewals.get(1))).isInstanceOf(Answer.Granted.class);
        assertThat(client.renew(claims.get(1))).isInstanceOf(Answer.Granted.class);
        assertThat(renewals.get(0)).isNotDone();

        blocker.commit();
        assertThat(join(renewals.get(0))).isInstanceOf(Answer.Granted.class);
    }
}
