package dev.baton.spring;

import static dev.baton.spring.Locks.isFree;
import static dev.baton.spring.Shop.Access.JPA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.annotation.Isolation.READ_COMMITTED;

import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.spring.Shop.Stock;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Entities that were loaded before the lock are read again, and no change to them is lost. */
interface JpaSuite extends Shops.Source {
    private void setUnitsElsewhere(String code, int units) {
        shops().server.execute("UPDATE stock SET units = " + units + " WHERE code = '" + code + "'");
    }

    @Test
    default void theEntitiesOfAnOpenViewAreFreshUnderTheLockAndStayManaged() throws Exception {
        Shop shop = shops().first;
        String code = shops().stock(5);
        String unrelated = shops().stock(5);
        shop.inView(() -> {
            Stock other = shop.entity(unrelated);
            shop.entity(code);
            setUnitsElsewhere(code, 1);
            assertThat(shop.locked(code, () -> shop.units(JPA, code))).isOne();
            setUnitsElsewhere(code, 0);
            return assertThat(shop.lockedTransaction(code, () -> {
                        other.units = 9;
                        return shop.sellOne(JPA, code);
                    }))
                    .isFalse();
        });
        assertThat(shops().units(unrelated)).isEqualTo(9);
    }

    @Test
    default void anOpenViewWithUnsavedChangesIsRefusedAndKeepsThem() throws Exception {
        Shop shop = shops().first;
        String code = shops().stock(5);
        shop.inView(() -> {
            shop.entity(code).units = 7;
            assertThatThrownBy(() -> shop.lockedTransaction(code, () -> true))
                    .isInstanceOf(LockInTransactionException.class)
                    .hasMessageContainingAll("not saved", "open-in-view");
            return assertThat(shop.entity(code).units).isEqualTo(7);
        });
        assertThat(isFree(shop.baton(), "stock:" + code)).isTrue();
    }

    @Test
    default void oneTransactionSavesAnOrderAndThenLocksEachOfItsProducts() {
        Shop shop = shops().first;
        List<String> codes = List.of(shops().stock(1), shops().stock(1), shops().stock(1));
        Stock order = new Stock();
        order.code = UUID.randomUUID().toString();
        shop.transaction(READ_COMMITTED, () -> {
            shop.entities().persist(order);
            for (String code : codes) {
                shop.lockedTransaction(code, () -> shop.sellOne(JPA, code));
                order.units++;
            }
            return null;
        });
        assertThat(codes).map(shops()::units).containsOnly(0);
        assertThat(shops().units(order.code)).isEqualTo(3);
    }

    @Test
    default void aChangeToAnEntityThatIsAlreadyStaleIsRefused() {
        Shop shop = shops().first;
        String code = shops().stock(5);
        assertThatThrownBy(() -> shop.transaction(READ_COMMITTED, () -> {
                    shop.entity(code).units--;
                    setUnitsElsewhere(code, 0);
                    return shop.lockedTransaction(code, () -> true);
                }))
                .isInstanceOf(LockInTransactionException.class)
                .hasMessageContaining("someone else has changed");
        assertThat(shops().units(code)).isZero();
        assertThat(isFree(shop.baton(), "stock:" + code)).isTrue();
    }

    @Test
    default void anEntityWhoseRowIsGoneIsRefused() {
        Shop shop = shops().first;
        String code = shops().stock(5);
        assertThatThrownBy(() -> shop.inView(() -> {
                    shop.entity(code);
                    shops().server.execute("DELETE FROM stock WHERE code = '" + code + "'");
                    return shop.lockedTransaction(code, () -> shop.sellOne(JPA, code));
                }))
                .isInstanceOf(LockInTransactionException.class)
                .hasMessageContaining("deleted");
    }

    @Test
    default void aHoldThatIsLostWhileTheFlushWaitsForARowSellsNothing() throws Exception {
        Shop shop = shops().first;
        String code = shops().stock(5);
        CompletableFuture<Hold> committing = new CompletableFuture<>();
        try (Connection blocker = shops().server.connect();
                Statement statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("SELECT * FROM stock WHERE code = '" + code + "' FOR UPDATE");
            Future<Boolean> sale = Locks.inThread(() -> shop.lockedTransaction(
                    code, () -> shop.sellOne(JPA, code) && committing.complete(CurrentHold.get())));
            String runningUpdates = shops().isPostgres()
                    ? "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'update stock%'"
                    : "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'update stock%'";
            Locks.until(() -> !shop.jdbc().queryForList(runningUpdates).isEmpty());
            Locks.lose(shop.baton(), committing.join());
            blocker.rollback();
            assertThatThrownBy(sale::get).hasCauseInstanceOf(LockLostException.class);
        }
        assertThat(shops().units(code)).isEqualTo(5);
    }

    /** MySQL's advisory locks belong to the session, which is back in the pool before Spring reports the commit. */
    @Test
    default void noDatabaseLockStaysBehindIfHibernateGivesTheConnectionBackAtTheCommit() throws Exception {
        String code = shops().stock(2);
        try (var app = shops().app()
                .set(
                        "spring.jpa.properties.hibernate.connection.handling_mode=DELAYED_ACQUISITION_AND_RELEASE_AFTER_TRANSACTION")
                .withJpa(shops().server.uri())
                .start()) {
            for (Shop shop : List.of(app.getBean(Shop.class), shops().second)) {
                assertThat(shop.lockedTransaction(code, () -> shop.sellOne(JPA, code)))
                        .isTrue();
            }
        }
    }
}
