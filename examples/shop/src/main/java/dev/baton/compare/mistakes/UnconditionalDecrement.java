package dev.baton.compare.mistakes;

import dev.baton.shop.inventory.Database;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Movement;
import dev.baton.shop.model.Sale;
import dev.baton.shop.strategy.Strategy;
import java.util.List;
import org.springframework.stereotype.Component;

/** MISTAKE: no update is lost, but all who saw the last unit subtract it, and the count goes below zero. */
@Component("strategy:unconditional-decrement")
class UnconditionalDecrement implements Strategy {
    private static final String ADD = "UPDATE shop_stock SET units = units + ? WHERE product = ? AND warehouse = ?";

    private final Database database;
    private final SqlInventory inventory;

    UnconditionalDecrement(Database database, SqlInventory inventory) {
        this.database = database;
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) {
        if (!(change instanceof Sale)) {
            inventory.readAndWrite(change);
            return;
        }
        database.inTransaction(() -> {
            List<Movement> movements = change.plan(inventory.rows(change.products()));
            inventory.writeOrder(change, movements);
            for (Movement movement : movements) {
                database.update(
                        ADD,
                        movement.delta(),
                        movement.row().product(),
                        movement.row().warehouse());
                inventory.logFromRow(change, movement);
            }
        });
    }
}
