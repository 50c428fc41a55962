package dev.baton.compare.mistakes;

import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.strategy.Strategy;
import org.springframework.stereotype.Component;

/** MISTAKE: a transaction keeps nobody out. Two buyers read 10, and both write 9. */
@Component("strategy:no-lock")
class NoLock implements Strategy {
    private final SqlInventory inventory;

    NoLock(SqlInventory inventory) {
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) {
        inventory.readAndWrite(change);
    }
}
