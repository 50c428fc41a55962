package dev.baton.shop;

import dev.baton.testservers.sql.H2Server;
import org.junit.jupiter.api.AutoClose;

/** The SQL strategies on H2, which also keeps Baton's locks. */
class H2Test extends StrategyContract {
    @AutoClose
    private static final H2Server SERVER = H2Server.start();

    H2Test() {
        super(new Shops(2, "spring.datasource.url=" + SERVER.uri() + ";LOCK_TIMEOUT=30000"));
    }
}
