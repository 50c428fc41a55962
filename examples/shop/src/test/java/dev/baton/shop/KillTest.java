package dev.baton.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.compare.Approach;
import dev.baton.compare.sale.Audit;
import dev.baton.compare.sale.Outcome;
import dev.baton.compare.sale.SaleRun;
import dev.baton.compare.servers.Instances;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KillTest {
    private static final int STOCK = Integer.getInteger("stock", 200);

    /** One to kill for each strategy, and one to survive. The long timeouts let three cold JVMs start side by side. */
    private static final Instances FLEET = new Instances(
            SharedServers.ADDRESSES,
            SharedServers.ADDRESSES,
            3,
            List.of(
                    "-XX:TieredStopAtLevel=1",
                    "-Dbaton.lease=3s",
                    "-Dbaton.request-timeout=10s",
                    "-Dspring.datasource.hikari.connection-timeout=60000"));

    @AfterAll
    static void theFleetLeavesNothingBehind() throws Exception {
        FLEET.close();

        try (Connection connection = SharedServers.MARIADB.connect();
                Statement statement = connection.createStatement()) {
            assertThat(statement.executeQuery("SHOW TABLES LIKE 'compare%'").next())
                    .isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BATON", "SQL_BATCHED"})
    void theAuditHoldsWhenAnInstanceIsKilledInMidSale(Approach strategy) throws Exception {
        FLEET.use(strategy);
        CompletableFuture<Void> killed = new CompletableFuture<>();

        Outcome outcome = SaleRun.prepare(FLEET.clients(), FLEET.newProduct(), STOCK, 32)
                .run(answers -> {
                    if (answers == STOCK / 4) {
                        killed.completeAsync(() -> {
                            FLEET.killOne();
                            return null;
                        });
                    } else if (answers > STOCK / 2) {
                        killed.join(); // The sale must not be over before the kill lands.
                    }
                });

        assertThat(outcome.retries()).isPositive();
        assertThat(outcome.audit()).isEqualTo(new Audit(STOCK, 0, 0, List.of()));
    }
}
