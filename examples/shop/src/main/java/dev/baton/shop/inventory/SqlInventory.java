package dev.baton.shop.inventory;

import dev.baton.shop.model.Cancellation;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Conflict;
import dev.baton.shop.model.LedgerEntry;
import dev.baton.shop.model.Movement;
import dev.baton.shop.model.Order;
import dev.baton.shop.model.Refusal;
import dev.baton.shop.model.Row;
import dev.baton.shop.model.Sale;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;

/** The inventory in SQL tables, and the reads and writes from which the strategies are put together. */
@Component
public class SqlInventory implements Inventory {
    private final Database database;

    SqlInventory(Database database) {
        this.database = database;
    }

    /** Reads, decides and writes in a transaction. That alone is not safe: the caller must keep all others out. */
    public void readAndWrite(Change change) {
        database.inTransaction(() -> write(change, rows(change.products())));
    }

    /** Makes a change in the current transaction, trusting that {@code rows} are still as they were read. */
    public void write(Change change, List<Row> rows) {
        List<Movement> movements = change.plan(rows);
        writeOrder(change, movements);
        movements.forEach(this::overwrite);
        log(Map.of(change, movements));
    }

    @Override
    public List<Row> rows(Collection<String> products) {
        return selectRows(products, "");
    }

    /** Reads rows and locks them until the transaction ends. All callers lock in one order, so none deadlocks. */
    public List<Row> lockRows(Collection<String> products) {
        return selectRows(products, " FOR UPDATE");
    }

    private List<Row> selectRows(Collection<String> products, String locking) {
        return database.query(
                "SELECT product, warehouse, units, version FROM shop_stock WHERE product IN "
                        + Database.placeholders(products.size()) + " ORDER BY product, warehouse" + locking,
                (row, n) -> new Row(row.getString(1), row.getString(2), row.getLong(3), row.getLong(4)),
                products.toArray());
    }

    /** Stores a row's new count, whatever the row holds by now. */
    public void overwrite(Movement movement) {
        Row row = movement.row();
        String sql = row.isNew()
                ? "INSERT INTO shop_stock (units, product, warehouse, version) VALUES (?, ?, ?, 1)"
                : "UPDATE shop_stock SET units = ?, version = version + 1 WHERE product = ? AND warehouse = ?";
        try {
            database.update(sql, movement.after(), row.product(), row.warehouse());
        } catch (DuplicateKeyException e) {
            throw new Conflict();
        }
    }

    /**
     * Creates or cancels the change's order. The order's own row makes a repeat count once: no lock on products could,
     * because a reused id may name other products, and a payment locks none.
     */
    public void writeOrder(Change change, List<Movement> movements) {
        if (change instanceof Sale sale) {
            try {
                insertOrders(Map.of(sale, movements));
            } catch (DuplicateKeyException e) {
                throw Refusal.idTaken(sale.orderId());
            }
        } else if (change instanceof Cancellation cancellation
                && !close(cancellation.orderId(), Order.State.CANCELLED)) {
            throw Refusal.orderClosed(cancellation.orderId());
        }
    }

    /** Creates the orders of these sales, or throws {@link DuplicateKeyException}. */
    public void insertOrders(Map<Sale, List<Movement>> sales) {
        long now = System.currentTimeMillis();
        List<Object[]> orders = new ArrayList<>();
        sales.forEach((sale, taken) -> orders.add(new Object[] {sale.orderId(), Order.formatParts(taken), now}));
        database.updateEach("INSERT INTO shop_order (id, state, parts, placed_at) VALUES (?, 'PLACED', ?, ?)", orders);
    }

    /** Returns those of these order ids that are in use. */
    public List<String> usedIds(Collection<String> ids) {
        return database.query(
                "SELECT id FROM shop_order WHERE id IN " + Database.placeholders(ids.size()),
                (row, n) -> row.getString(1),
                ids.toArray());
    }

    @Override
    public Optional<Order> order(String id) {
        return database
                .query(
                        "SELECT state, parts FROM shop_order WHERE id = ?",
                        (row, n) -> Order.parse(id, row.getString(1), row.getString(2)),
                        id)
                .stream()
                .findAny();
    }

    @Override
    public void pay(String id) {
        database.inTransaction(() -> close(id, Order.State.PAID));
    }

    private boolean close(String id, Order.State state) {
        return database.update("UPDATE shop_order SET state = ? WHERE id = ? AND state = 'PLACED'", state.name(), id)
                == 1;
    }

    @Override
    public List<String> unpaidBefore(Instant time, int limit) {
        return database.query(
                "SELECT id FROM shop_order WHERE state = 'PLACED' AND placed_at < ? ORDER BY placed_at LIMIT ?",
                (row, n) -> row.getString(1),
                time.toEpochMilli(),
                limit);
    }

    /** Adds movements to the ledger, in the order given. Write their rows first, so that those are locked. */
    public void log(Map<? extends Change, List<Movement>> changes) {
        List<Object[]> entries = new ArrayList<>();
        changes.forEach((change, movements) -> {
            for (Movement movement : movements) {
                Row row = movement.row();
                entries.add(new Object[] {
                    row.product(), row.warehouse(), row.units(), movement.after(), change.reason(), change.orderId()
                });
            }
        });
        database.updateEach("""
                INSERT INTO shop_ledger (product, warehouse, units_before, units_after, reason, order_id)
                VALUES (?, ?, ?, ?, ?, ?)""", entries);
    }

    /** Adds a movement to the ledger that was made by adding to the row, so that only the row knows the counts. */
    public void logFromRow(Change change, Movement movement) {
        Row row = movement.row();
        database.update("""
                INSERT INTO shop_ledger (product, warehouse, units_before, units_after, reason, order_id)
                SELECT product, warehouse, units - ?, units, ?, ? FROM shop_stock WHERE product = ? AND warehouse = ?""", movement.delta(), change.reason(), change.orderId(), row.product(), row.warehouse());
    }

    @Override
    public List<LedgerEntry> ledger(String product, long after, int limit) {
        return database.query(
                """
                SELECT id, warehouse, units_before, units_after, reason, order_id FROM shop_ledger
                WHERE product = ? AND id > ? ORDER BY id LIMIT ?""",
                (row, n) -> new LedgerEntry(
                        row.getLong(1),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getString(5),
                        row.getString(6)),
                product,
                after,
                limit);
    }
}
