package dev.baton.shop;

import dev.baton.testservers.sql.PostgresServer;
import org.junit.jupiter.api.AutoClose;

/** The SQL strategies on PostgreSQL, which also keeps Baton's locks. */
class PostgresTest extends StrategyContract {
    @AutoClose
    private static final PostgresServer SERVER = PostgresServer.start();

    PostgresTest() {
        super(new Shops(2, "spring.datasource.url=" + SERVER.uri()));
    }
}
