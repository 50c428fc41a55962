package dev.baton.shop.strategy;

import dev.baton.shop.inventory.Database;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Reads the stock with SELECT FOR UPDATE, in a fixed row order. The database unlocks it on commit. */
@Lazy
@Component("strategy:sql-pessimistic")
class SqlPessimistic implements Strategy {
    private final Database database;
    private final SqlInventory inventory;

    SqlPessimistic(Database database, SqlInventory inventory) {
        this.database = database;
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) {
        database.inTransaction(() -> inventory.write(change, inventory.lockRows(change.products())));
    }
}
