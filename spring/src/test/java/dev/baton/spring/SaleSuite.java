package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static dev.baton.spring.Shop.Access.JDBC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.springframework.transaction.annotation.Isolation.READ_COMMITTED;
import static org.springframework.transaction.annotation.Isolation.READ_UNCOMMITTED;
import static org.springframework.transaction.annotation.Isolation.REPEATABLE_READ;
import static org.springframework.transaction.annotation.Isolation.SERIALIZABLE;

import com.alibaba.druid.pool.DruidDataSource;
import dev.baton.spring.Shop.Access;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.annotation.Isolation;

/** Two instances sell exactly the stock or are refused, at each isolation level and with each way to access rows. */
interface SaleSuite extends Shops.Source {
    int STOCK = 3;
    int BUYERS = 6;

    interface Sale {
        void run(Isolation isolation, Access access, String code) throws Exception;
    }

    private Stream<DynamicTest> everywhere(Sale sale) {
        return Stream.of(READ_UNCOMMITTED, READ_COMMITTED, REPEATABLE_READ, SERIALIZABLE)
                .flatMap(isolation -> Stream.of(Access.values())
                        .map(access -> dynamicTest(
                                isolation + ", " + access, () -> sale.run(isolation, access, shops().stock(STOCK)))));
    }

    private List<Future<Boolean>> rush(Shops.Purchase purchase) {
        return Shops.rush(BUYERS, shops().first, shops().second, purchase);
    }

    @TestFactory
    default Stream<DynamicTest> aTransactionInsideTheLockSellsExactlyTheStock() {
        return everywhere((isolation, access, code) -> shops().assertSold(
                        rush(shop ->
                                shop.locked(code, () -> shop.transaction(isolation, () -> shop.sellOne(access, code)))),
                        code,
                        STOCK));
    }

    @TestFactory
    default Stream<DynamicTest> aLockJoinsATransactionThatHasReadNothing() {
        return everywhere((isolation, access, code) -> {
            CyclicBarrier allBegun = new CyclicBarrier(BUYERS);
            var purchases = rush(shop -> shop.transaction(isolation, () -> {
                allBegun.await(2, TimeUnit.MINUTES);
                return shop.lockedTransaction(code, () -> shop.sellOne(access, code));
            }));
            shops().assertSold(purchases, code, STOCK);
        });
    }

    /** All buyers have read the full stock before the first one locks, so any snapshot or cache would oversell. */
    @TestFactory
    default Stream<DynamicTest> aLockJoinsATransactionThatHasReadUnlessItHasASnapshot() {
        return everywhere((isolation, access, code) -> {
            // At this level InnoDB locks what it reads, so buyers who had all read the stock would block each other.
            boolean readsLock = isolation == SERIALIZABLE && !shops().isPostgres();
            String readFirst = readsLock ? shops().stock(1) : code;
            CyclicBarrier allRead = new CyclicBarrier(BUYERS);
            var purchases = rush(shop -> shop.transaction(isolation, () -> {
                shop.units(access, readFirst);
                allRead.await(2, TimeUnit.MINUTES);
                return shop.lockedTransaction(code, () -> shop.sellOne(access, code));
            }));
            if (isolation == READ_UNCOMMITTED || isolation == READ_COMMITTED || readsLock) {
                shops().assertSold(purchases, code, STOCK);
                return;
            }
            for (Future<Boolean> purchase : purchases) {
                assertThatThrownBy(purchase::get)
                        .cause()
                        .isInstanceOf(LockInTransactionException.class)
                        .hasMessageContainingAll("stale snapshot", "READ_COMMITTED");
            }
            assertThat(shops().units(code)).isEqualTo(STOCK);
        });
    }

    @ParameterizedTest
    @EnumSource
    default void aMethodWithItsOwnTransactionIsAllowedWhateverItsCallerHasRead(Access access) throws Exception {
        String code = shops().stock(STOCK);
        CyclicBarrier allRead = new CyclicBarrier(BUYERS);
        var purchases = rush(shop -> shop.transaction(REPEATABLE_READ, () -> {
            shop.units(access, code);
            allRead.await(2, TimeUnit.MINUTES);
            return shop.lockedNewTransaction(code, () -> shop.sellOne(access, code));
        }));
        shops().assertSold(purchases, code, STOCK);
    }

    @ParameterizedTest
    @EnumSource
    default void aHolderOfAUsersLockMayThenTakeTheStockLockFromTheInjectedBaton(Access access) throws Exception {
        String code = shops().stock(STOCK);
        CyclicBarrier allRead = new CyclicBarrier(BUYERS);
        var purchases = rush(shop -> shop.locked(
                "user:" + UUID.randomUUID(),
                () -> shop.transaction(READ_COMMITTED, () -> {
                    shop.units(access, code);
                    allRead.await(2, TimeUnit.MINUTES);
                    return shop.baton().lock("stock:" + code).call(LONG, hold -> shop.sellOne(access, code));
                })));
        shops().assertSold(purchases, code, STOCK);
    }

    @ParameterizedTest
    @EnumSource
    default void aCallbackAfterTheCommitSellsInATransactionOfItsOwn(Access access) throws Exception {
        String code = shops().stock(STOCK);
        var purchases = rush(shop -> {
            AtomicBoolean sold = new AtomicBoolean();
            shop.transaction(Isolation.DEFAULT, () -> {
                shop.units(access, code);
                return Locks.afterCommit(
                        () -> sold.getAndSet(shop.lockedTransaction(code, () -> shop.sellOne(access, code))));
            });
            return sold.get();
        });
        shops().assertSold(purchases, code, STOCK);
    }

    /** The store takes its connections from the same small pool as the many buyers. */
    @Test
    default void theShopsOwnDatabaseCanKeepTheLocks() throws Exception {
        Supplier<ConfigurableApplicationContext> instance = () -> App.of(Shop.class)
                .set(
                        "spring.datasource.hikari.maximum-pool-size=4",
                        "spring.datasource.hikari.connection-timeout=120000",
                        "baton.lease=30s")
                .withJdbc(shops().server.uri())
                .start();
        try (var one = instance.get();
                var other = instance.get()) {
            String code = shops().stock(100);
            var lockFirst = Shops.rush(
                    128,
                    one.getBean(Shop.class),
                    other.getBean(Shop.class),
                    shop -> shop.lockedTransaction(code, () -> shop.sellOne(JDBC, code)));
            shops().assertSold(lockFirst, code, 100);

            // Here each waiter keeps a connection, and the store must not need one of those.
            String joined = shops().stock(30);
            var transactionFirst = Shops.rush(
                    40,
                    one.getBean(Shop.class),
                    other.getBean(Shop.class),
                    shop -> shop.transaction(
                            Isolation.DEFAULT, () -> shop.locked(joined, () -> shop.sellOne(JDBC, joined))));
            shops().assertSold(transactionFirst, joined, 30);
        }
    }

    @Test
    default void locksAndTheFenceWorkBehindDruidsWallFilter() throws Exception {
        try (DruidDataSource druid = new DruidDataSource()) {
            druid.setUrl(shops().server.uri());
            druid.setFilters("stat,wall");
            druid.setTestWhileIdle(false);
            shops().server.execute("DROP TABLE baton_fence");
            try (var app = shops().app()
                    .with(context -> context.registerBean(DataSource.class, () -> druid))
                    .withJdbc()
                    .start()) {
                Shop walled = app.getBean(Shop.class);
                String code = shops().stock(STOCK);
                var purchases = Shops.rush(
                        BUYERS,
                        walled,
                        shops().first,
                        shop -> shop.transaction(
                                REPEATABLE_READ, () -> shop.fenced(code, () -> shop.sellOne(JDBC, code))));
                shops().assertSold(purchases, code, STOCK);
                FrozenHolderSuite.assertNoUpdateIsLost(
                        shops(),
                        walled,
                        (shop, product) -> shop.lockedTransaction(product, () -> shop.sellOne(JDBC, product)));
            }
        }
    }
}
