package dev.baton.shop.strategy;

import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.spring.WithLock;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/**
 * Takes a Baton lock for each product, on any store, before the transaction begins. If a holder freezes before its commit,
 * its successor's transaction waits for that commit, so no update is lost.
 */
@Lazy
@Component("strategy:baton")
class WithBaton implements Strategy {
    private final SqlInventory inventory;

    WithBaton(SqlInventory inventory) {
        this.inventory = inventory;
    }

    @Override
    @WithLock(value = "#change.products().!['stock:' + #this]", waitFor = "15s")
    @Transactional
    public void apply(Change change) {
        inventory.write(change, inventory.rows(change.products()));
    }
}
