package dev.baton.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.testkit.Ports;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.sql.SqlServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Two instances sell exactly the stock while a third of the clients disconnect, and never block an event loop. */
@Timeout(240)
class SaleTest {
    private static final int STOCK = 40;
    private static final int BUYERS = 66;
    private static final Queue<Throwable> BLOCKING_CALLS = new ConcurrentLinkedQueue<>();

    @AutoClose
    static final PostgresServer DATABASE = PostgresServer.start();

    @AutoClose
    static final RedisServer REDIS = RedisServer.start();

    @BeforeAll
    static void prepare() {
        // The trigger makes each commit slow, so that clients can disconnect in the middle of one.
        DATABASE.execute(
                "CREATE TABLE stock (sku text PRIMARY KEY, units int)",
                "CREATE TABLE orders (sku text)",
                "CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.05); RETURN NULL; END'",
                "CREATE CONSTRAINT TRIGGER slow AFTER INSERT ON orders INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION pause()");
        BlockHound.builder()
                .loadIntegrations()
                // A thread may wait for a mutex that guards a few steps in memory.
                .allowBlockingCallsInside(ReentrantLock.class.getName(), "lock")
                // The R2DBC driver reads /dev/urandom when it logs in.
                .allowBlockingCallsInside("com.ongres.scram.common.ScramFunctions", "nonce")
                .blockingMethodCallback(method -> BLOCKING_CALLS.add(new BlockingOperationError(method)))
                .install();
    }

    @Test
    void theCheckNoticesABlockingCall() {
        BLOCKING_CALLS.clear();

        Mono.fromRunnable(() -> LockSupport.parkNanos(1))
                .subscribeOn(Schedulers.parallel())
                .block();

        assertThat(BLOCKING_CALLS).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "redis"})
    void twoInstancesSellExactlyTheStock(String store) throws SQLException {
        String uri = store.equals("redis") ? REDIS.uri() + "?unsafe-no-guard=true" : DATABASE.uri();
        try (ConfigurableApplicationContext first = start(uri);
                ConfigurableApplicationContext second = start(uri)) {
            List<WebClient> instances = List.of(clientOf(first), clientOf(second));
            for (String style : List.of("plain", "annotated")) {
                sell(instances, style, style + "-" + store);
            }
        }
    }

    private static void sell(List<WebClient> instances, String style, String sku) throws SQLException {
        DATABASE.execute("INSERT INTO stock VALUES ('" + sku + "', " + STOCK + ")");
        String path = "/" + style + "/" + sku;
        BLOCKING_CALLS.clear();
        instances.forEach(instance -> buy(instance, path, -1).block());
        Random random = new Random(17);
        AtomicInteger disconnected = new AtomicInteger();

        Flux.range(0, BUYERS)
                .map(i -> {
                    Mono<Boolean> call = buy(instances.get(i % 2), path, i);
                    if (i % 3 != 0) {
                        return call;
                    }
                    // Half of these leave just as their commit begins, and the others at any moment.
                    Mono<?> leave = i % 4 < 2
                            ? Mono.defer(() -> Mono.fromFuture(Shop.orderWritten(sku, i)))
                            : Mono.delay(Duration.ofMillis(random.nextInt(100)));
                    return call.timeout(leave, Mono.fromRunnable(disconnected::incrementAndGet));
                })
                .flatMap(Function.identity(), 4)
                .blockLast();

        assertThat(query("SELECT count(*) FROM orders WHERE sku = '" + sku + "'"))
                .as("orders of " + sku)
                .isEqualTo(STOCK);
        assertThat(query("SELECT units FROM stock WHERE sku = '" + sku + "'")).isZero();
        assertThat(disconnected).hasValueGreaterThan(BUYERS / 12);
        assertThat(buy(instances.get(0), path, -1).block())
                .as("the lock is free, and the stock is gone")
                .isFalse();
        BLOCKING_CALLS.forEach(Throwable::printStackTrace);
        assertThat(BLOCKING_CALLS).isEmpty();
    }

    private static Mono<Boolean> buy(WebClient instance, String path, int buyer) {
        return instance.post().uri(path + "/" + buyer).retrieve().bodyToMono(Boolean.class);
    }

    private static ConfigurableApplicationContext start(String store) {
        return new SpringApplicationBuilder(Shop.class)
                .properties(Map.of(
                        "baton.store",
                        store,
                        "baton.request-timeout",
                        "20s",
                        "server.address",
                        Ports.HOST,
                        "server.port",
                        0,
                        "spring.r2dbc.url",
                        "r2dbc:postgresql://" + DATABASE.address() + "/" + SqlServer.DATABASE,
                        "spring.r2dbc.username",
                        SqlServer.USER,
                        "spring.r2dbc.password",
                        SqlServer.PASSWORD))
                .run();
    }

    private static WebClient clientOf(ConfigurableApplicationContext instance) {
        return WebClient.create(
                "http://" + Ports.HOST + ":" + instance.getEnvironment().getProperty("local.server.port"));
    }

    private static int query(String sql) throws SQLException {
        try (Connection connection = DATABASE.connect();
                ResultSet row = connection.createStatement().executeQuery(sql)) {
            row.next();
            return row.getInt(1);
        }
    }
}
