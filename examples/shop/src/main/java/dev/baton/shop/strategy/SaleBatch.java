package dev.baton.shop.strategy;

import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Conflict;
import dev.baton.shop.model.Movement;
import dev.baton.shop.model.Refusal;
import dev.baton.shop.model.Row;
import dev.baton.shop.model.Sale;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.dao.DuplicateKeyException;

/** Makes many sales in the current transaction, with a few statements for all of them. */
final class SaleBatch {
    private SaleBatch() {}

    /**
     * Sells in the order given.
     *
     * @param before the rows of the products. The caller must keep others from changing them
     * @return for each sale, the reason if it was refused
     */
    static List<Optional<Refusal>> sell(SqlInventory inventory, List<Row> before, List<Sale> sales) {
        Set<String> usedIds = new HashSet<>(
                inventory.usedIds(sales.stream().map(Sale::orderId).toList()));
        List<Row> rows = new ArrayList<>(before);
        Map<Sale, List<Movement>> sold = new LinkedHashMap<>();
        List<Optional<Refusal>> refusals = new ArrayList<>();
        for (Sale sale : sales) {
            try {
                if (usedIds.contains(sale.orderId())) {
                    throw Refusal.idTaken(sale.orderId());
                }
                List<Movement> movements = sale.plan(rows);
                movements.forEach(movement -> rows.set(rows.indexOf(movement.row()), movement.result()));
                usedIds.add(sale.orderId());
                sold.put(sale, movements);
                refusals.add(Optional.empty());
            } catch (Refusal refusal) {
                refusals.add(Optional.of(refusal));
            }
        }
        try {
            inventory.insertOrders(sold);
        } catch (DuplicateKeyException e) {
            // Another instance has used one of the ids meanwhile. The next attempt sees which.
            throw new Conflict();
        }
        for (int i = 0; i < rows.size(); i++) {
            long delta = rows.get(i).units() - before.get(i).units();
            if (delta != 0) {
                inventory.overwrite(new Movement(before.get(i), delta));
            }
        }
        inventory.log(sold);
        return refusals;
    }
}
