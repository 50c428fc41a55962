package dev.baton.shop.strategy;

import dev.baton.shop.inventory.Database;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Conflict;
import dev.baton.shop.model.Movement;
import dev.baton.shop.model.Restock;
import dev.baton.shop.model.Row;
import java.util.List;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Lets the UPDATE check the count. The read only picks warehouses, so it does not matter if it is out of date. */
@Lazy
@Component("strategy:sql-atomic")
class SqlAtomic implements Strategy {
    private static final String ADD = """
            UPDATE shop_stock SET units = units + ?, version = version + 1
            WHERE product = ? AND warehouse = ? AND units + ? >= 0""";

    private final Database database;
    private final SqlInventory inventory;

    SqlAtomic(Database database, SqlInventory inventory) {
        this.database = database;
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) {
        database.inTransaction(() -> {
            if (change instanceof Restock) {
                // A count to set is no difference to add: it needs the row to stand still.
                inventory.write(change, inventory.lockRows(change.products()));
                return;
            }
            List<Movement> movements = change.plan(inventory.rows(change.products()));
            inventory.writeOrder(change, movements);
            for (Movement movement : movements) {
                Row row = movement.row();
                if (database.update(ADD, movement.delta(), row.product(), row.warehouse(), movement.delta()) == 0) {
                    throw new Conflict();
                }
                inventory.logFromRow(change, movement);
            }
        });
    }
}
