package dev.baton.shop;

import static dev.baton.compare.sale.ShopClient.order;
import static dev.baton.shop.Shops.fresh;
import static dev.baton.shop.Shops.inParallel;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.compare.Approach;
import dev.baton.compare.sale.Audit;
import dev.baton.compare.sale.Outcome;
import dev.baton.compare.sale.SaleRun;
import dev.baton.compare.sale.ShopClient;
import dev.baton.testkit.FaultProxy;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** All strategies, right and wrong, on MariaDB, Redis and ZooKeeper. */
class MariaDbTest extends StrategyContract {
    MariaDbTest() {
        super(new Shops(2, SharedServers.properties()));
    }

    @Override
    Stream<Approach> strategies() {
        return correct();
    }

    /**
     * Two buyers want the last unit. The first one's commit is held up until the second, having read the old count, waits
     * to write too. A mistake that runs on one instance cannot owe its failure to there being two.
     */
    @ParameterizedTest
    @CsvSource({
        "SYNCHRONIZED,            2, out-of-date count",
        "REENTRANT_LOCK,          2, out-of-date count",
        "NO_LOCK,                 1, out-of-date count",
        "LOCK_PER_BEAN,           1, out-of-date count",
        "LOCK_IN_TRANSACTION,     1, out-of-date count",
        "EXPIRING_LEASE,          1, out-of-date count",
        "UNCONDITIONAL_DECREMENT, 2, below zero"
    })
    void failsTheAudit(Approach mistake, int instances, String finding) throws Exception {
        shops.use(mistake);

        SaleRun sale = SaleRun.prepare(shops.all().subList(0, instances), fresh(), 1, 2);
        FutureTask<Outcome> running = new FutureTask<>(() -> sale.run(answers -> {}));

        try (Connection connection = SharedServers.MARIADB.connect();
                Statement admin = connection.createStatement()) {
            admin.execute("BACKUP STAGE START");
            admin.execute("BACKUP STAGE BLOCK_COMMIT");
            new Thread(running).start();
            // InnoDB refreshes this table only when nobody has read it for 100 ms.
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(150))
                    .until(() -> admin.executeQuery(
                                    "SELECT 1 FROM information_schema.innodb_trx WHERE trx_state = 'LOCK WAIT'")
                            .next());
            admin.execute("BACKUP STAGE END");
        }

        Audit audit = running.get().audit();
        assertThat(audit.oversold()).isOne();
        assertThat(audit.findings()).anyMatch(text -> text.contains(finding));
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNCHRONIZED", "REENTRANT_LOCK"})
    void aLocalLockIsEnoughForOneInstance(Approach strategy) throws Exception {
        shops.use(strategy);

        Audit audit = SaleRun.prepare(List.of(shops.first()), fresh(), 40, 16)
                .run(answers -> {})
                .audit();

        assertThat(audit).isEqualTo(new Audit(40, 0, 0, List.of()));
    }

    @ParameterizedTest
    @EnumSource(names = {"BATON", "SQL_BATCHED", "REDIS_LUA"})
    void tenUnitsGoToTenOfAThousandUnreliableBuyers(Approach strategy) throws Exception {
        shops.use(strategy);
        String product = shops.product(4, 6);

        // The early buyers finish first, or a unit could come back when nobody is left to buy it.
        List<String> owners = new ArrayList<>(inParallel(100, buyer -> buyUnreliably(product, buyer)));
        owners.addAll(inParallel(900, buyer -> buyUnreliably(product, 100 + buyer)));

        assertThat(owners).filteredOn(Objects::nonNull).hasSize(10);
        assertBalanced(product, 0);
    }

    @ParameterizedTest
    @EnumSource(names = {"BATON", "SQL_BATCHED", "SQL_ATOMIC"})
    void anOrderWhoseLastWriteFailsIsNeitherConfirmedNorKept(Approach strategy) {
        shops.use(strategy);
        String product = shops.product(3);
        String order = order(fresh(), product, 1);

        SharedServers.MARIADB.execute("RENAME TABLE shop_ledger TO away");
        try {
            assertThat(place(order)).isEqualTo(503);
        } finally {
            SharedServers.MARIADB.execute("RENAME TABLE away TO shop_ledger");
        }

        assertBalanced(product, 3);
        assertThat(place(order)).isEqualTo(201);
    }

    /** Returns the id of the order if the buyer keeps a unit. Some of the first 100 lose a reply, and some cancel. */
    private String buyUnreliably(String product, int buyer) {
        String id = product + "-" + buyer;
        if (buyer < 40 && buyer % 2 == 0) {
            loseTheReply(order(id, product, 1));
        }
        int status = shops.post(buyer + 1, "/orders", order(id, product, 1)).status();
        assertThat(status).isIn(200, 201, 409);
        if (status == 409) {
            return null;
        }
        assertThat(shops.post(buyer, "/orders", order(id, product, 1)).status()).isEqualTo(200);
        if (buyer < 100 && buyer % 3 == 0) {
            assertThat(shops.post(0, "/orders/" + id + "/cancel", "").status()).isEqualTo(200);
            assertThat(shops.post(1, "/orders/" + id + "/cancel", "").status()).isEqualTo(200);
            return null;
        }
        return id;
    }

    /** Places an order through a link that breaks as the reply comes back. */
    private void loseTheReply(String order) {
        try (FaultProxy proxy = FaultProxy.to(shops.first().port())) {
            proxy.cutAtNextReply();
            assertThatThrownBy(() -> new ShopClient(proxy.port()).send("POST", "/orders", order))
                    .isInstanceOf(UncheckedIOException.class);
        }
    }
}
