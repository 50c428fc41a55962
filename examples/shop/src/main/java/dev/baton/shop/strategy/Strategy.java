package dev.baton.shop.strategy;

import dev.baton.shop.inventory.Inventory;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Conflict;
import dev.baton.shop.model.Refusal;
import java.time.Duration;

/** A way to keep others from moving stock between our reading it and our writing it. Its bean's name selects it. */
public interface Strategy {
    /** How long a request waits for a lock. */
    Duration WAIT = Duration.ofSeconds(15);

    /**
     * Writes stock, order and ledger, all or none.
     *
     * @throws Refusal if the change cannot be made
     * @throws Conflict if it is worth another attempt
     */
    void apply(Change change) throws InterruptedException;

    /** Returns the inventory that this strategy writes to. */
    default Class<? extends Inventory> inventory() {
        return SqlInventory.class;
    }
}
