package dev.baton.shop.inventory;

import dev.baton.shop.model.LedgerEntry;
import dev.baton.shop.model.Order;
import dev.baton.shop.model.Row;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Where stock, orders and ledger are kept. Nothing here moves stock: that is a strategy's job. */
public interface Inventory {

    /** Reads the rows of these products, in one fixed order. */
    List<Row> rows(Collection<String> products);

    Optional<Order> order(String id);

    /** Marks the order as paid if it is still placed, in one atomic step. */
    void pay(String id);

    /** Returns the ids of up to {@code limit} unpaid orders that were placed before {@code time}. */
    List<String> unpaidBefore(Instant time, int limit);

    /** Returns a product's first {@code limit} entries with a number above {@code after}. */
    List<LedgerEntry> ledger(String product, long after, int limit);
}
