package dev.baton.webflux;

import dev.baton.Baton;
import dev.baton.reactor.ReactorLocks;
import dev.baton.spring.WithLock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A service that reads the stock and then writes it, so that only the lock keeps it from overselling. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
class Shop {
    private static final Map<String, CompletableFuture<Boolean>> WRITTEN = new ConcurrentHashMap<>();

    private final Baton baton;
    private final DatabaseClient database;
    private final TransactionalOperator transactions;

    Shop(Baton baton, DatabaseClient database, ReactiveTransactionManager manager) {
        this.baton = baton;
        this.database = database;
        this.transactions = TransactionalOperator.create(manager);
    }

    /** Tells the test when a buyer's order has been written, just before its commit. */
    static CompletableFuture<Boolean> orderWritten(String sku, int buyer) {
        return WRITTEN.computeIfAbsent(sku + "/" + buyer, key -> new CompletableFuture<>());
    }

    @PostMapping("/plain/{sku}/{buyer}")
    public Mono<Boolean> plain(@PathVariable String sku, @PathVariable int buyer) {
        return ReactorLocks.withLock(
                baton.lock("stock:" + sku),
                Duration.ofSeconds(60),
                hold -> transactions.transactional(sell(sku, buyer)));
    }

    @PostMapping("/annotated/{sku}/{buyer}")
    @WithLock(value = "'stock:' + #sku", waitFor = "60s")
    @Transactional
    public Mono<Boolean> annotated(@PathVariable String sku, @PathVariable int buyer) {
        return sell(sku, buyer);
    }

    private Mono<Boolean> sell(String sku, int buyer) {
        return database.sql("SELECT units FROM stock WHERE sku = $1")
                .bind(0, sku)
                .mapValue(Integer.class)
                .one()
                .filter(units -> units > 0)
                .flatMap(units -> database.sql("UPDATE stock SET units = $1 WHERE sku = $2")
                        .bindValues(List.of(units - 1, sku))
                        .then()
                        .then(database.sql("INSERT INTO orders VALUES ($1)")
                                .bind(0, sku)
                                .then())
                        .doOnSuccess(done -> orderWritten(sku, buyer).complete(true))
                        .thenReturn(true))
                .defaultIfEmpty(false);
    }
}
