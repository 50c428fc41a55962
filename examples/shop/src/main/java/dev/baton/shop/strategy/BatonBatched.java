package dev.baton.shop.strategy;

import dev.baton.Batcher;
import dev.baton.Baton;
import dev.baton.shop.inventory.Database;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Refusal;
import dev.baton.shop.model.Sale;
import java.util.Optional;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/**
 * Gives all waiting orders for one product to one transaction, under one hold of that product's lock. Any other change
 * takes the same locks through {@link WithBaton}.
 */
@Lazy
@Component("strategy:baton-batched")
class BatonBatched implements Strategy {
    private final Batcher<Sale, Optional<Refusal>> sales;
    private final Strategy oneAtATime;

    BatonBatched(
            Baton baton, Database database, SqlInventory inventory, @Qualifier("strategy:baton") Strategy oneAtATime) {
        this.oneAtATime = oneAtATime;
        sales = baton.batcher((name, hold, batch) -> database.getInTransaction(
                () -> SaleBatch.sell(inventory, inventory.rows(batch.get(0).products()), batch)));
    }

    @Override
    public void apply(Change change) throws InterruptedException {
        if (change instanceof Sale sale && sale.items().size() == 1) {
            Optional<Refusal> refusal = sales.call("stock:" + sale.items().firstKey(), sale, WAIT);
            if (refusal.isPresent()) {
                throw refusal.get();
            }
        } else {
            oneAtATime.apply(change);
        }
    }
}
