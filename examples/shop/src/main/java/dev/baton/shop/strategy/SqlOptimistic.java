package dev.baton.shop.strategy;

import dev.baton.shop.inventory.Database;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Conflict;
import dev.baton.shop.model.Movement;
import dev.baton.shop.model.Row;
import java.util.List;
import java.util.Map;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Writes a row only if its version is still the one that was read. After a conflict, the shop tries again. */
@Lazy
@Component("strategy:sql-optimistic")
class SqlOptimistic implements Strategy {
    private static final String REPLACE = """
            UPDATE shop_stock SET units = ?, version = version + 1
            WHERE product = ? AND warehouse = ? AND version = ?""";

    private final Database database;
    private final SqlInventory inventory;

    SqlOptimistic(Database database, SqlInventory inventory) {
        this.database = database;
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) {
        database.inTransaction(() -> {
            List<Movement> movements = change.plan(inventory.rows(change.products()));
            for (Movement movement : movements) {
                Row row = movement.row();
                if (row.isNew()) {
                    inventory.overwrite(movement);
                } else if (database.update(REPLACE, movement.after(), row.product(), row.warehouse(), row.version())
                        == 0) {
                    throw new Conflict();
                }
            }
            inventory.writeOrder(change, movements);
            inventory.log(Map.of(change, movements));
        });
    }
}
