package dev.baton.shop;

import static dev.baton.compare.sale.ShopClient.order;
import static dev.baton.shop.Shops.fresh;
import static dev.baton.shop.Shops.inParallel;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.baton.compare.Approach;
import dev.baton.compare.sale.Audit;
import dev.baton.compare.sale.SaleRun;
import dev.baton.shop.model.LedgerEntry;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every correct strategy does, on two instances. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StrategyContract {
    final Shops shops;

    StrategyContract(Shops shops) {
        this.shops = shops;
    }

    /** The strategies that need nothing but the database. */
    Stream<Approach> strategies() {
        return correct().filter(approach -> approach.needs() == Approach.Needs.NOTHING);
    }

    static Stream<Approach> correct() {
        return Stream.of(Approach.values()).filter(approach -> approach.kind().isCorrectOn(2));
    }

    @AfterAll
    void stop() {
        shops.close();
    }

    @ParameterizedTest
    @MethodSource("strategies")
    void sellsExactlyTheStock(Approach strategy) throws Exception {
        shops.use(strategy);

        Audit audit =
                SaleRun.prepare(shops.all(), fresh(), 40, 16).run(answers -> {}).audit();

        assertThat(audit).isEqualTo(new Audit(40, 0, 0, List.of()));
    }

    @ParameterizedTest
    @MethodSource("strategies")
    void takesFromSeveralWarehousesAndReturnsToThem(Approach strategy) {
        shops.use(strategy);
        String product = shops.product(2, 5);
        String id = fresh();

        assertThat(place(order(id, product, 3))).isEqualTo(201);
        assertThat(stock(product)).isEqualTo(Map.of("w1", 0L, "w2", 4L));
        assertThat(call(id, "cancel")).isEqualTo(200);
        assertThat(call(id, "cancel")).isEqualTo(200);
        assertThat(call(id, "pay")).isEqualTo(409);
        assertThat(place(order(id, product, 3))).isEqualTo(200);
        shops.first().setStock(product, "w2", 1);

        assertThat(stock(product)).isEqualTo(Map.of("w1", 2L, "w2", 1L));
        assertThat(shops.first().ledger(product))
                .extracting(
                        LedgerEntry::warehouse,
                        LedgerEntry::before,
                        LedgerEntry::after,
                        LedgerEntry::reason,
                        LedgerEntry::orderId)
                .containsExactly(
                        tuple("w1", 0L, 2L, "restock", null),
                        tuple("w2", 0L, 5L, "restock", null),
                        tuple("w1", 2L, 0L, "sale", id),
                        tuple("w2", 5L, 4L, "sale", id),
                        tuple("w1", 0L, 2L, "cancellation", id),
                        tuple("w2", 4L, 5L, "cancellation", id),
                        tuple("w2", 5L, 1L, "restock", null));
    }

    @ParameterizedTest
    @MethodSource("strategies")
    void aRefusedOrderChangesNothing(Approach strategy) {
        shops.use(strategy);
        String plenty = shops.product(5);
        String scarce = shops.product(1);
        String id = fresh();

        assertThat(place(Shops.order(id, plenty, 1, scarce, 2))).isEqualTo(409);
        assertThat(place(Shops.order(id, plenty, 1, "unknown", 1))).isEqualTo(404);
        assertThat(place(order(id, scarce, 1))).isEqualTo(201);
        assertThat(place(order(id, scarce, 1)))
                .as("a repeat that finds nothing left")
                .isEqualTo(200);
        assertThat(place(order(id, plenty, 1))).isEqualTo(422);
        assertThat(place(order(id.replace('c', 'C'), scarce, 1)))
                .as("another id")
                .isEqualTo(409);

        assertThat(stock(plenty)).containsEntry("w1", 5L);
        assertThat(shops.first().ledger(plenty)).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("strategies")
    void ordersInOppositeOrdersDoNotDeadlock(Approach strategy) throws Exception {
        shops.use(strategy);
        String a = shops.product(16, 16);
        String b = shops.product(16, 16);

        List<Integer> statuses = inParallel(32, i -> {
            String order = i % 4 < 2 ? Shops.order(fresh(), a, 1, b, 1) : Shops.order(fresh(), b, 1, a, 1);
            return shops.post(i, "/orders", order).status();
        });

        assertThat(statuses).containsOnly(201);
        assertBalanced(a, 0);
        assertBalanced(b, 0);
    }

    @ParameterizedTest
    @MethodSource("strategies")
    void racingForOneOrderHasOneWinner(Approach strategy) throws Exception {
        shops.use(strategy);
        List<String> products = List.of(shops.product(9), shops.product(9));
        String id = fresh();

        List<Integer> placed = inParallel(
                8,
                i -> shops.post(i, "/orders", order(id, products.get(i / 4), 1)).status());
        List<Integer> closed = inParallel(
                8,
                i -> shops.post(i, "/orders/" + id + (i < 6 ? "/cancel" : "/pay"), "")
                        .status());

        assertThat(placed).containsExactlyInAnyOrder(201, 200, 200, 200, 422, 422, 422, 422);
        boolean paid = closed.get(7) == 200;
        assertThat(closed.subList(0, 6)).containsOnly(paid ? 409 : 200);
        assertThat(closed.subList(6, 8)).containsOnly(paid ? 200 : 409);
        assertBalanced(products.get(placed.indexOf(201) / 4), paid ? 8 : 9);
        assertBalanced(products.get(placed.indexOf(422) / 4), 9);
    }

    @ParameterizedTest
    @MethodSource("strategies")
    void racingToSetANewStockSetsItOnce(Approach strategy) throws Exception {
        shops.use(strategy);
        String product = fresh();

        assertThat(inParallel(
                        8,
                        i -> shops.send(i, "PUT", "/stock/" + product, "{\"units\": 7}")
                                .status()))
                .containsOnly(200);

        assertBalanced(product, 7);
    }

    void assertBalanced(String product, long left) {
        Map<String, Long> stock = stock(product);
        assertThat(Audit.checkLedger(shops.first().ledger(product), stock)).isEmpty();
        assertThat(stock.values().stream().mapToLong(Long::longValue).sum()).isEqualTo(left);
    }

    int place(String order) {
        return shops.post(0, "/orders", order).status();
    }

    private int call(String id, String action) {
        return shops.post(1, "/orders/" + id + "/" + action, "").status();
    }

    private Map<String, Long> stock(String product) {
        return shops.first().stock(product);
    }
}
