package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.sql.SqlServer;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;

/** A database with two instances of the shop. They share a lock store in memory, which keeps many small sales quick. */
final class Shops implements AutoCloseable {
    /** A test class that has shops. */
    interface Source {
        Shops shops();
    }

    /** One buyer's attempt. It returns whether a unit was sold. */
    interface Purchase {
        boolean from(Shop shop) throws Exception;
    }

    final SqlServer server;
    final Shop first;
    final Shop second;

    /**
     * An instance with a lock store of its own. It gets a lock that another instance has, as it would when that one's lease
     * had run out, so no test needs to wait for that.
     */
    final Shop successor;

    private final String store = "mem:" + UUID.randomUUID();
    private final List<ConfigurableApplicationContext> instances;

    Shops(SqlServer server) {
        this.server = server;
        server.execute("CREATE TABLE stock (code VARCHAR(36) PRIMARY KEY, units INT NOT NULL)");
        this.instances = List.of(
                app().withJpa(server.uri()).start(),
                app().withJpa(server.uri()).start(),
                successorApp().withJpa(server.uri()).start());
        this.first = instances.get(0).getBean(Shop.class);
        this.second = instances.get(1).getBean(Shop.class);
        this.successor = instances.get(2).getBean(Shop.class);
    }

    /** Returns a further instance, which still needs its data source. */
    App app() {
        return app(Shop.class);
    }

    App app(Class<?> beans) {
        return App.of(beans).set("baton.store=" + store, "baton.default-wait=2m", "baton.lease=60s");
    }

    App successorApp() {
        return app().set("baton.store=mem:" + UUID.randomUUID());
    }

    boolean isPostgres() {
        return server instanceof PostgresServer;
    }

    /** Returns the code of a new product. */
    String stock(int units) {
        String code = UUID.randomUUID().toString();
        first.jdbc().update("INSERT INTO stock VALUES (?, ?)", code, units);
        return code;
    }

    int units(String code) {
        return first.units(Shop.Access.JDBC, code);
    }

    /** Starts all buyers at once, half of them on each instance. */
    static List<Future<Boolean>> rush(int buyers, Shop one, Shop other, Purchase purchase) {
        return IntStream.range(0, buyers)
                .mapToObj(buyer -> Locks.inThread(() -> purchase.from(buyer % 2 == 0 ? one : other)))
                .toList();
    }

    /** Starts a successor's sale, and returns when it has had the lock for a while. */
    static Future<Boolean> overtake(Baton successor, String code, Supplier<Future<Boolean>> sale) throws Exception {
        Future<Boolean> started = sale.get();
        Locks.until(() -> started.isDone() || !Locks.isFree(successor, "stock:" + code));
        // If nothing stopped the successor, it would read the old stock in this time.
        Thread.sleep(200);
        return started;
    }

    void assertSold(List<Future<Boolean>> purchases, String code, int stock) throws Exception {
        int sold = 0;
        for (Future<Boolean> purchase : purchases) {
            sold += purchase.get(3, TimeUnit.MINUTES) ? 1 : 0;
        }
        assertThat(sold).as("units sold").isEqualTo(stock);
        assertThat(units(code)).as("units left").isZero();
    }

    @Override
    public void close() {
        try (server) {
            instances.forEach(ConfigurableApplicationContext::close);
        }
    }
}
