package dev.baton.shop.strategy;

import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Correct in one process only: a second instance has a monitor of its own. */
@Lazy
@Component("strategy:synchronized")
class WithSynchronized implements Strategy {
    private final SqlInventory inventory;

    WithSynchronized(SqlInventory inventory) {
        this.inventory = inventory;
    }

    @Override
    public synchronized void apply(Change change) {
        inventory.readAndWrite(change);
    }
}
