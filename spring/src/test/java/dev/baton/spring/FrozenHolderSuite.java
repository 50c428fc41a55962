package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static dev.baton.spring.Shop.Access.JDBC;
import static dev.baton.spring.Shop.Access.JPA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Batcher;
import dev.baton.LockTimeoutException;
import dev.baton.StaleTokenException;
import dev.baton.spring.Shop.Access;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A holder freezes after Baton's last check, loses its lock, and commits when it wakes up. */
interface FrozenHolderSuite extends Shops.Source {
    interface Sale {
        boolean of(Shop shop, String code) throws Exception;
    }

    /** A sale on another thread that stands directly before its commit, with its hold lost. */
    final class FrozenSale implements AutoCloseable {
        private final CompletableFuture<Void> awake = new CompletableFuture<>();
        private final Future<Boolean> sale;

        FrozenSale(Shop shop, String code, Sale sale) throws Exception {
            CompletableFuture<Void> frozen = new CompletableFuture<>();
            this.sale = Locks.inThread(() -> {
                Shop.BEFORE_COMMIT.set(() -> {
                    frozen.complete(null);
                    awake.join();
                });
                try {
                    return sale.of(shop, code);
                } catch (RuntimeException failure) {
                    frozen.completeExceptionally(failure);
                    throw failure;
                }
            });
            frozen.get(2, TimeUnit.MINUTES);
            Locks.revoke(shop.baton(), "stock:" + code);
        }

        /** The sale commits. Its caller may or may not hear of the loss afterwards. */
        @Override
        public void close() {
            awake.complete(null);
            Locks.until(sale::isDone);
        }
    }

    /** Sells the last unit twice, and returns whether the successor sold it too. */
    private static boolean successorSells(Shops shops, Shop shop, Sale sale) throws Exception {
        String code = shops.stock(1);
        Future<Boolean> successor;
        try (FrozenSale frozen = new FrozenSale(shop, code, sale)) {
            successor = Shops.overtake(
                    shops.successor.baton(), code, () -> Locks.inThread(() -> sale.of(shops.successor, code)));
        }
        boolean sold = successor.get(2, TimeUnit.MINUTES);
        assertThat(shops.units(code)).isZero();
        return sold;
    }

    static void assertNoUpdateIsLost(Shops shops, Shop shop, Sale sale) throws Exception {
        assertThat(successorSells(shops, shop, sale))
                .as("the last unit was sold twice")
                .isFalse();
    }

    @ParameterizedTest
    @EnumSource
    default void theSuccessorWaitsForTheFrozenCommitByDefault(Access access) throws Exception {
        assertNoUpdateIsLost(
                shops(), shops().first, (shop, code) -> shop.lockedTransaction(code, () -> shop.sellOne(access, code)));
    }

    @ParameterizedTest
    @EnumSource(names = {"REPEATABLE_READ", "READ_COMMITTED"})
    default void theSuccessorsSnapshotIsTakenAfterItsWait(Isolation isolation) throws Exception {
        assertNoUpdateIsLost(
                shops(),
                shops().first,
                (shop, code) -> shop.locked(code, () -> shop.transaction(isolation, () -> shop.sellOne(JDBC, code))));
        assertNoUpdateIsLost(
                shops(),
                shops().first,
                (shop, code) -> shop.transaction(isolation, () -> shop.locked(code, () -> shop.sellOne(JDBC, code))));
    }

    @Test
    default void aHoldFromTheInjectedBatonHasTheSameProtection() throws Exception {
        assertNoUpdateIsLost(
                shops(),
                shops().first,
                (shop, code) -> shop.baton()
                        .lock("stock:" + code)
                        .call(LONG, hold -> shop.transaction(Isolation.DEFAULT, () -> shop.sellOne(JDBC, code))));
    }

    @Test
    default void aBatchHasTheSameProtection() throws Exception {
        assertNoUpdateIsLost(shops(), shops().first, (shop, code) -> {
            Runnable beforeCommit = Shop.BEFORE_COMMIT.get();
            Batcher<String, Boolean> sales = shop.baton().batcher((name, hold, orders) -> {
                Shop.BEFORE_COMMIT.set(beforeCommit);
                try {
                    return shop.transaction(Isolation.DEFAULT, () -> List.of(shop.sellOne(JDBC, code)));
                } finally {
                    Shop.BEFORE_COMMIT.remove();
                }
            });
            return sales.call("stock:" + code, "order", LONG);
        });
    }

    @Test
    default void anEntityThatWasLoadedBeforeTheLockIsReadAgainAfterTheWait() throws Exception {
        assertNoUpdateIsLost(
                shops(),
                shops().first,
                (shop, code) -> shop.inView(() -> {
                    shop.entity(code);
                    return shop.lockedTransaction(code, () -> shop.sellOne(JPA, code));
                }));
    }

    @Test
    default void withoutTheDatabaseLockTheSuccessorReadsTheOldStock() throws Exception {
        String code = shops().stock(1);
        try (FrozenSale frozen = new FrozenSale(
                shops().first,
                code,
                (shop, product) -> shop.withoutDatabaseLock(code, () -> shop.sellOne(JDBC, code)))) {
            Shop successor = shops().successor;
            assertThat(successor.withoutDatabaseLock(code, () -> successor.units(JDBC, code)))
                    .isOne();
        }
    }

    @Test
    default void theWaitForAFrozenHolderHasAnEndAndLeavesNothingBehind() throws Exception {
        String code = shops().stock(2);
        try (var app = shops().successorApp()
                .set("baton.default-wait=50ms")
                .withJdbc(shops().server.uri())
                .start()) {
            Shop hasty = app.getBean(Shop.class);
            Callable<Boolean> sale = () -> hasty.baton()
                    .lock("stock:" + code)
                    .call(LONG, hold -> hasty.transaction(Isolation.DEFAULT, () -> hasty.sellOne(JDBC, code)));
            try (FrozenSale frozen = new FrozenSale(
                    shops().first,
                    code,
                    (shop, product) -> shop.lockedTransaction(code, () -> shop.sellOne(JDBC, code)))) {
                assertThatThrownBy(sale::call)
                        .isInstanceOf(LockTimeoutException.class)
                        .hasMessageContaining("transaction is still open");
                assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
            }
            assertThat(sale.call()).isTrue();
        }
        assertThat(shops().units(code)).isZero();
    }

    @Test
    default void aNewTransactionDoesNotWaitForTheOneAroundIt() throws Exception {
        Shop shop = shops().first;
        String code = shops().stock(2);
        assertThat(shop.lockedTransaction(code, () -> shop.lockedNewTransaction(code, () -> shop.sellOne(JDBC, code))))
                .isTrue();
        assertThat(shop.fenced(code, () -> shop.fencedNewTransaction(code, () -> shop.sellOne(JDBC, code))))
                .isTrue();
    }

    @Test
    default void theFenceStopsAStaleHolderBeforeItsMethodRuns() throws Exception {
        String code = shops().stock(1);
        shops().first.fenced(code, () -> true);
        shops().server.execute("UPDATE baton_fence SET token = " + Long.MAX_VALUE);
        AtomicBoolean ran = new AtomicBoolean();
        assertThatThrownBy(() -> shops().first.fenced(code, () -> ran.getAndSet(true)))
                .isInstanceOf(StaleTokenException.class);
        assertThat(ran).isFalse();
    }

    @Test
    default void theFenceFailsAJoinedTransactionWhoseSnapshotIsStale() {
        Shop shop = shops().first;
        Shop other = shops().second;
        String code = shops().stock(1);
        assertThatThrownBy(() -> shop.transaction(Isolation.REPEATABLE_READ, () -> {
                    shop.units(JDBC, code);
                    Locks.inThread(() -> other.fenced(code, () -> other.sellOne(JDBC, code)))
                            .get();
                    return shop.fencedJoining(code, () -> shop.sellOne(JDBC, code));
                }))
                .isInstanceOf(ConcurrencyFailureException.class);
    }
}
