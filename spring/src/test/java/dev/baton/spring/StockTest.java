package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.StaleTokenException;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.sql.SqlServer;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Two instances sell from one database, which is also their lock store, through a pool of four connections each. */
class StockTest {
    private static final int UNITS = Integer.getInteger("stock.units", 100);
    private static final int THREADS_PER_INSTANCE = 64;

    private static SqlServer mariaDb;
    private static SqlServer postgres;

    @BeforeAll
    static void startServers() {
        mariaDb = MySqlServer.startMariaDb();
        postgres = PostgresServer.start();
        for (SqlServer server : List.of(mariaDb, postgres)) {
            server.execute(
                    "CREATE TABLE stock (code VARCHAR(36) PRIMARY KEY, units INT NOT NULL)",
                    "INSERT INTO stock VALUES ('unrelated', 1)");
        }
    }

    @AfterAll
    static void stopServers() {
        try (SqlServer first = mariaDb;
                SqlServer second = postgres) {}
    }

    @Nested
    class JdbcOnMariaDb extends Selling {
        JdbcOnMariaDb() {
            super(mariaDb, Shop.OnJdbc.class);
        }
    }

    @Nested
    class JdbcOnPostgres extends Selling {
        JdbcOnPostgres() {
            super(postgres, Shop.OnJdbc.class);
        }
    }

    @Nested
    class JpaOnMariaDb extends SellingWithJpa {
        JpaOnMariaDb() {
            super(mariaDb);
        }
    }

    @Nested
    class JpaOnPostgres extends SellingWithJpa {
        JpaOnPostgres() {
            super(postgres);
        }
    }

    interface Sale {
        boolean on(Shop shop) throws Exception;
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Selling {
        final SqlServer server;
        final List<ConfigurableApplicationContext> instances;
        final Shop shop;
        final Baton baton;
        String code;

        Selling(SqlServer server, Class<? extends Shop> type) {
            this.server = server;
            this.instances = List.of(start(server, type), start(server, type));
            this.shop = instances.get(0).getBean(Shop.class);
            this.baton = instances.get(0).getBean(Baton.class);
        }

        private static ConfigurableApplicationContext start(SqlServer server, Class<? extends Shop> type) {
            App app = App.of(type)
                    .set("spring.datasource.hikari.maximum-pool-size=4")
                    .set("spring.datasource.hikari.connection-timeout=120000")
                    .set("baton.lease=30s");
            return (type == Shop.OnJpa.class ? app.withJpa(server.uri()) : app.withJdbc(server.uri())).start();
        }

        @AfterAll
        void stop() {
            instances.forEach(ConfigurableApplicationContext::close);
        }

        @BeforeEach
        void restock() {
            code = UUID.randomUUID().toString();
            server.execute("INSERT INTO stock VALUES ('" + code + "', " + UNITS + ")");
        }

        @Test
        void sellsExactlyTheStock() throws Exception {
            assertSellsExactly(THREADS_PER_INSTANCE, shop -> shop.sell(code));
        }

        @Test
        void sellsExactlyTheStockThroughTheFence() throws Exception {
            assertSellsExactly(THREADS_PER_INSTANCE, shop -> shop.sellFenced(code));
        }

        /** Each waiter keeps a connection here, and the store must not need one of those. */
        @Test
        void sellsExactlyTheStockWhenJoiningATransactionWithASlowCommit() throws Exception {
            assertSellsExactly(
                    25,
                    shop -> shop.readCommitted(() -> {
                        shop.units("unrelated");
                        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                            @Override
                            public void beforeCompletion() {
                                LockSupport.parkNanos(2_000_000);
                            }
                        });
                        return shop.sellJoining(code);
                    }));
        }

        @Test
        void refusesALockInsideTheTransaction() {
            assertThatThrownBy(() ->
                            shop.transaction(() -> baton.lock("stock:" + code).call(LONG, hold -> shop.sellOne(code))))
                    .isInstanceOf(LockInTransactionException.class);
            assertThat(shop.units(code)).isEqualTo(UNITS);
        }

        @Test
        void refusesALockedMethodInATransactionThatHasRead() {
            assertThatThrownBy(() -> shop.transaction(() -> shop.units("unrelated") > 0 && shop.sell(code)))
                    .isInstanceOf(LockInTransactionException.class);
            assertThat(shop.units(code)).isEqualTo(UNITS);
        }

        @Test
        void aLostHoldSellsNothing() {
            assertThatThrownBy(() -> shop.fenced(code, () -> {
                        Locks.lose(baton, CurrentHold.get());
                        return shop.sellOne(code);
                    }))
                    .isInstanceOf(LockLostException.class);
            assertThat(shop.units(code)).isEqualTo(UNITS);
        }

        @Test
        void theFenceStopsAStaleHolderBeforeItsMethodRuns() throws Exception {
            shop.sellFenced(code);
            server.execute("UPDATE baton_fence SET token = " + Long.MAX_VALUE);
            AtomicBoolean ran = new AtomicBoolean();

            assertThatThrownBy(() -> shop.fenced(code, () -> ran.getAndSet(true)))
                    .isInstanceOf(StaleTokenException.class);
            assertThat(ran).isFalse();
        }

        @Test
        void aFencedTransactionInsideAnotherDoesNotWaitForItsOwnFence() throws Exception {
            assertThat(shop.fenced(code, () -> shop.sellFencedApart(code))).isTrue();
        }

        private void assertSellsExactly(int threadsEach, Sale sale) throws Exception {
            List<Future<Integer>> buyers = IntStream.range(0, 2 * threadsEach)
                    .mapToObj(i -> instances.get(i % 2).getBean(Shop.class))
                    .map(own -> Locks.inThread(() -> {
                        int bought = 0;
                        while (sale.on(own)) {
                            bought++;
                        }
                        return bought;
                    }))
                    .toList();
            int sold = 0;
            for (Future<Integer> buyer : buyers) {
                sold += buyer.get(3, TimeUnit.MINUTES);
            }
            assertThat(sold).isEqualTo(UNITS);
            assertThat(shop.units(code)).isZero();
        }
    }

    abstract static class SellingWithJpa extends Selling {
        SellingWithJpa(SqlServer server) {
            super(server, Shop.OnJpa.class);
        }

        @Test
        void aHoldThatIsLostWhileTheFlushWaitsForARowSellsNothing() throws Exception {
            CompletableFuture<Hold> committing = new CompletableFuture<>();
            try (Connection blocker = server.connect();
                    Statement statement = blocker.createStatement()) {
                blocker.setAutoCommit(false);
                statement.execute("SELECT * FROM stock WHERE code = '" + code + "' FOR UPDATE");
                Future<Boolean> sale = Locks.inThread(
                        () -> shop.fenced(code, () -> shop.sellOne(code) && committing.complete(CurrentHold.get())));
                Locks.until(this::anUpdateIsRunning);
                Locks.lose(baton, committing.join());
                blocker.rollback();

                assertThatThrownBy(sale::get).hasCauseInstanceOf(LockLostException.class);
            }
            assertThat(shop.units(code)).isEqualTo(UNITS);
        }

        private boolean anUpdateIsRunning() throws Exception {
            try (Connection connection = server.connect();
                    Statement statement = connection.createStatement()) {
                return statement
                        .executeQuery(
                                server == postgres
                                        ? "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'update stock%'"
                                        : "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'update stock%'")
                        .next();
            }
        }

        /** This is what Boot's default, spring.jpa.open-in-view, does around each web request. */
        @Test
        void refusesALockWhileAnOpenEntityManagerHasStaleCopies() {
            EntityManagerFactory factory = instances.get(0).getBean(EntityManagerFactory.class);
            try (EntityManager view = factory.createEntityManager()) {
                TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(view));
                shop.units(code);
                server.execute("UPDATE stock SET units = 0 WHERE code = '" + code + "'");

                assertThatThrownBy(() -> shop.sell(code))
                        .isInstanceOf(LockInTransactionException.class)
                        .hasMessageContaining("open-in-view");
                view.clear();
                assertThat(shop.sell(code)).isFalse();
            } finally {
                TransactionSynchronizationManager.unbindResource(factory);
            }
        }
    }
}
