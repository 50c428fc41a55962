package dev.baton.shop.strategy;

import dev.baton.shop.inventory.Database;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Conflict;
import org.springframework.context.annotation.Lazy;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;

/**
 * Locks one row per product code, which stands for all of that product's data. The reads that follow see the last
 * holder's commit only because the pool runs at READ COMMITTED.
 */
@Lazy
@Component("strategy:sql-lock-row")
class SqlLockRow implements Strategy {
    private static final String LOCK = "SELECT code FROM shop_lock WHERE code = ? FOR UPDATE";

    private final Database database;
    private final SqlInventory inventory;

    SqlLockRow(Database database, SqlInventory inventory) {
        this.database = database;
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) {
        database.inTransaction(() -> {
            change.products().forEach(this::lock);
            inventory.write(change, inventory.rows(change.products()));
        });
    }

    private void lock(String code) {
        if (database.query(LOCK, (row, n) -> row.getString(1), code).isEmpty()) {
            // FOR UPDATE on a missing row locks nothing. A row that we insert is ours until we commit.
            try {
                database.update("INSERT INTO shop_lock (code) VALUES (?)", code);
            } catch (DuplicateKeyException | ConcurrencyFailureException e) {
                throw new Conflict();
            }
        }
    }
}
