package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static dev.baton.spring.Locks.isFree;
import static dev.baton.spring.Shop.Access.JDBC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.LockLostException;
import dev.baton.testservers.sql.SqlServer;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import java.util.ArrayList;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** Reactive transactions lie wholly inside the hold, however they end. */
interface R2dbcSuite extends Shops.Source {
    @Configuration
    @EnableTransactionManagement
    @Import(ReactiveShop.class)
    class Application {
        @Bean
        R2dbcTransactionManager transactionManager(ConnectionFactory connections) {
            return new R2dbcTransactionManager(connections);
        }
    }

    class ReactiveShop {
        private final DatabaseClient sql;

        ReactiveShop(ConnectionFactory connections) {
            this.sql = DatabaseClient.create(connections);
        }

        @WithLock("'stock:' + #code")
        @Transactional
        <T> Mono<T> lockedTransaction(String code, Mono<T> body) {
            return body;
        }

        @WithLock("'stock:' + #code")
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        <T> Mono<T> lockedNewTransaction(String code, Mono<T> body) {
            return body;
        }

        @WithLock("'stock:' + #code")
        <T> Mono<T> locked(String code, Mono<T> body) {
            return body;
        }

        @Transactional
        <T> Mono<T> transaction(Mono<T> body) {
            return body;
        }

        Mono<Boolean> sellOne(String code) {
            return sql.sql("SELECT units FROM stock WHERE code = :code")
                    .bind("code", code)
                    .map(row -> row.get(0, Integer.class))
                    .one()
                    .flatMap(units -> units == 0
                            ? Mono.just(false)
                            : sql.sql("UPDATE stock SET units = :units WHERE code = :code")
                                    .bind("units", units - 1)
                                    .bind("code", code)
                                    .then()
                                    .thenReturn(true));
        }
    }

    private ConfigurableApplicationContext start(String... properties) {
        String url = "r2dbc:pool:%s://%s:%s@%s/%s"
                .formatted(
                        shops().isPostgres() ? "postgresql" : "mariadb",
                        SqlServer.USER,
                        SqlServer.PASSWORD,
                        shops().server.address(),
                        SqlServer.DATABASE);
        return shops().app(Application.class)
                .set(properties)
                .with(context -> context.registerBean(
                        ConnectionPool.class,
                        () -> (ConnectionPool) ConnectionFactories.get(url),
                        bean -> bean.setDestroyMethodName("dispose")))
                .start();
    }

    /** Makes the open transaction stop between Baton's last check and its commit, until {@code awake} completes. */
    private static Mono<Void> freezeBeforeCommit(CompletableFuture<Void> frozen, CompletableFuture<Void> awake) {
        return TransactionSynchronizationManager.forCurrentTransaction()
                .doOnNext(transaction -> transaction.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public Mono<Void> beforeCompletion() {
                        frozen.complete(null);
                        return Mono.fromFuture(awake);
                    }
                }))
                .then();
    }

    @Test
    default void reactiveAndBlockingInstancesSellExactlyTheStock() throws Exception {
        try (var app = start()) {
            ReactiveShop reactive = app.getBean(ReactiveShop.class);
            String code = shops().stock(20);
            var purchases = new ArrayList<>(Shops.rush(
                    10,
                    shops().first,
                    shops().second,
                    shop -> shop.lockedTransaction(code, () -> shop.sellOne(JDBC, code))));
            for (int i = 0; i < 10; i++) {
                purchases.add(
                        reactive.lockedTransaction(code, reactive.sellOne(code)).toFuture());
                purchases.add(reactive.locked(code, reactive.transaction(reactive.sellOne(code)))
                        .toFuture());
            }
            shops().assertSold(purchases, code, 20);
        }
    }

    @Test
    default void aLostHoldRollsBackAReactiveTransaction() throws Exception {
        try (var app = start()) {
            ReactiveShop shop = app.getBean(ReactiveShop.class);
            String code = shops().stock(1);
            CompletableFuture<Boolean> written = new CompletableFuture<>();
            var sale = shop.lockedTransaction(
                            code, shop.sellOne(code).doOnNext(written::complete).then(Mono.never()))
                    .toFuture();
            written.get(2, TimeUnit.MINUTES);
            Locks.revoke(app.getBean(Baton.class), "stock:" + code);
            assertThat(sale).failsWithin(LONG).withThrowableThat().withCauseInstanceOf(LockLostException.class);
            assertThat(shop.lockedTransaction(code, shop.sellOne(code)).block(LONG))
                    .isTrue();
        }
    }

    @Test
    default void aCancellationDuringTheCommitKeepsTheLockUntilTheCommitHasEnded() throws Exception {
        try (var app = start()) {
            ReactiveShop shop = app.getBean(ReactiveShop.class);
            Baton baton = app.getBean(Baton.class);
            String code = shops().stock(1);
            CompletableFuture<Void> frozen = new CompletableFuture<>();
            CompletableFuture<Void> awake = new CompletableFuture<>();
            Disposable buyer = shop.lockedTransaction(
                            code, freezeBeforeCommit(frozen, awake).then(shop.sellOne(code)))
                    .subscribe();
            frozen.get(2, TimeUnit.MINUTES);
            buyer.dispose();
            boolean free = baton.lock("stock:" + code).tryLock(200, TimeUnit.MILLISECONDS);
            awake.complete(null);
            assertThat(free).isFalse();
            Locks.until(() -> isFree(baton, "stock:" + code));
            assertThat(shops().units(code)).isZero();
        }
    }

    @Test
    default void successorsOfBothKindsWaitForAFrozenReactiveCommit() throws Exception {
        try (var app = start();
                var other = start("baton.store=mem:" + UUID.randomUUID())) {
            ReactiveShop shop = app.getBean(ReactiveShop.class);
            ReactiveShop reactive = other.getBean(ReactiveShop.class);
            Shop blocking = shops().successor;
            Map<Baton, Function<String, Future<Boolean>>> successors = Map.of(
                    other.getBean(Baton.class),
                            code -> reactive.lockedTransaction(code, reactive.sellOne(code))
                                    .toFuture(),
                    blocking.baton(),
                            code -> Locks.inThread(
                                    () -> blocking.lockedTransaction(code, () -> blocking.sellOne(JDBC, code))));
            for (var successor : successors.entrySet()) {
                String code = shops().stock(1);
                CompletableFuture<Void> frozen = new CompletableFuture<>();
                CompletableFuture<Void> awake = new CompletableFuture<>();
                shop.lockedTransaction(code, freezeBeforeCommit(frozen, awake).then(shop.sellOne(code)))
                        .toFuture();
                frozen.get(2, TimeUnit.MINUTES);
                Locks.revoke(app.getBean(Baton.class), "stock:" + code);
                Future<Boolean> second = Shops.overtake(
                        successor.getKey(), code, () -> successor.getValue().apply(code));
                awake.complete(null);
                assertThat(second.get(2, TimeUnit.MINUTES))
                        .as("the last unit was sold twice")
                        .isFalse();
            }
        }
    }

    @Test
    default void aLockInsideAReactiveTransactionIsRefusedUnlessItReEntersOrHasItsOwn() {
        try (var app = start()) {
            ReactiveShop shop = app.getBean(ReactiveShop.class);
            String code = shops().stock(3);
            Mono<Boolean> sale = shop.lockedTransaction(code, shop.sellOne(code));
            Mono<Boolean> saleApart = shop.lockedNewTransaction(code, shop.sellOne(code));
            assertThatThrownBy(shop.transaction(sale)::block).isInstanceOf(LockInTransactionException.class);
            assertThat(shop.transaction(saleApart).block(LONG)).isTrue();
            assertThat(shop.lockedTransaction(code, sale).block(LONG)).isTrue();
            assertThat(shop.lockedTransaction(code, saleApart).block(LONG)).isTrue();
            assertThat(shops().units(code)).isZero();
        }
    }
}
