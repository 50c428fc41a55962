package dev.baton.shop;

import dev.baton.shop.inventory.Inventory;
import dev.baton.shop.model.Cancellation;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Conflict;
import dev.baton.shop.model.LedgerEntry;
import dev.baton.shop.model.Order;
import dev.baton.shop.model.Refusal;
import dev.baton.shop.model.Restock;
import dev.baton.shop.model.Row;
import dev.baton.shop.model.Sale;
import dev.baton.shop.strategy.Strategy;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.beans.factory.ListableBeanFactory;

/** What the shop does, whatever its strategy. Each call is safe to repeat, so a caller who got no answer asks again. */
public class Shop {
    private static final int MAX_ATTEMPTS = 20;
    private static final int PAGE = 500;

    private final Strategy strategy;
    private final Inventory inventory;

    Shop(Strategy strategy, Inventory inventory) {
        this.strategy = strategy;
        this.inventory = inventory;
    }

    /** Opens a shop on the bean {@code strategy:NAME}. Strategies are lazy, so only that one connects to anything. */
    public static Shop open(String strategyName, ListableBeanFactory beans) {
        if (!beans.containsBean("strategy:" + strategyName)) {
            throw new IllegalArgumentException("There is no strategy " + strategyName + ", only "
                    + String.join(", ", beans.getBeanNamesForType(Strategy.class))
                            .replace("strategy:", ""));
        }
        Strategy strategy = beans.getBean("strategy:" + strategyName, Strategy.class);
        return new Shop(strategy, beans.getBean(strategy.inventory()));
    }

    public void restock(Restock restock) throws InterruptedException {
        apply(restock);
    }

    /** Places an order, all or nothing. If it had been placed before, this returns that order and takes nothing. */
    public Optional<Order> place(Sale sale) throws InterruptedException {
        try {
            apply(sale);
            return Optional.empty();
        } catch (Refusal refusal) {
            // Even "sold out" may be a repeat, whose first attempt took the last unit.
            Order earlier = inventory.order(sale.orderId()).orElseThrow(() -> refusal);
            if (!earlier.items().equals(sale.items())) {
                throw Refusal.idTaken(sale.orderId());
            }
            return Optional.of(earlier);
        }
    }

    /** Pays for an order, unless it was cancelled. */
    public Order pay(String id) {
        inventory.pay(id);
        return expect(id, Order.State.PAID);
    }

    /** Cancels an order and returns its units to the stock, unless it was paid. */
    public Order cancel(String id) throws InterruptedException {
        cancelIfUnpaid(id);
        return expect(id, Order.State.CANCELLED);
    }

    /** Cancels the orders that were placed before {@code time} and are still unpaid. */
    public void cancelUnpaid(Instant time) throws InterruptedException {
        List<String> ids;
        do {
            ids = inventory.unpaidBefore(time, PAGE);
            for (String id : ids) {
                cancelIfUnpaid(id);
            }
        } while (ids.size() == PAGE);
    }

    public Order order(String id) {
        return inventory.order(id).orElseThrow(() -> Refusal.unknownOrder(id));
    }

    public List<Row> stock(String product) {
        List<Row> rows = inventory.rows(List.of(product));
        if (rows.isEmpty()) {
            throw Refusal.unknownProduct(product);
        }
        return rows;
    }

    public List<LedgerEntry> ledger(String product, long after, int limit) {
        stock(product);
        return inventory.ledger(product, after, limit);
    }

    private void cancelIfUnpaid(String id) throws InterruptedException {
        Order order = order(id);
        try {
            if (order.state() == Order.State.PLACED) {
                apply(new Cancellation(order));
            }
        } catch (Refusal refusal) {
            if (refusal.reason() != Refusal.Reason.ORDER_CLOSED) {
                throw refusal;
            }
        }
    }

    private Order expect(String id, Order.State state) {
        Order order = order(id);
        if (order.state() != state) {
            throw Refusal.orderClosed(id);
        }
        return order;
    }

    private void apply(Change change) throws InterruptedException {
        for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
            try {
                strategy.apply(change);
                return;
            } catch (Conflict conflict) {
                // Random, so that those who collided do not meet again.
                Thread.sleep(ThreadLocalRandom.current().nextLong(Math.min(4L << attempt, 256)));
            }
        }
        throw Refusal.busy();
    }
}
