package dev.baton.shop.strategy;

import dev.baton.shop.inventory.Inventory;
import dev.baton.shop.inventory.Redis;
import dev.baton.shop.inventory.Redis.Script;
import dev.baton.shop.inventory.RedisInventory;
import dev.baton.shop.model.Cancellation;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Order;
import dev.baton.shop.model.Refusal;
import dev.baton.shop.model.Restock;
import dev.baton.shop.model.Sale;
import java.util.ArrayList;
import java.util.List;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Keeps the stock in Redis, which runs one script at a time. The price is that the rules are written in Lua. */
@Lazy
@Component("strategy:redis-lua")
class RedisLua implements Strategy {
    private static final Script SELL = Script.load(RedisLua.class, "sell.lua");
    private static final Script CANCEL = Script.load(RedisLua.class, "cancel.lua");
    private static final Script RESTOCK = Script.load(RedisLua.class, "restock.lua");

    private final Redis redis;
    private final RedisInventory inventory;

    RedisLua(Redis redis, RedisInventory inventory) {
        this.redis = redis;
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) {
        String answer;
        if (change instanceof Sale sale) {
            answer = sell(sale);
        } else if (change instanceof Cancellation cancellation) {
            answer = cancel(cancellation.order());
        } else {
            answer = restock((Restock) change);
        }
        String[] words = answer.split(" ", 2);
        switch (words[0]) {
            case "done" -> {}
            case "id-taken" -> throw Refusal.idTaken(words[1]);
            case "unknown" -> throw Refusal.unknownProduct(words[1]);
            case "sold-out" -> throw Refusal.soldOut(words[1]);
            case "closed" -> throw Refusal.orderClosed(words[1]);
            case "too-many" -> throw Refusal.tooManyWarehouses();
            default -> throw new IllegalStateException("The script answered " + answer);
        }
    }

    private String sell(Sale sale) {
        List<String> keys = new ArrayList<>(List.of(inventory.orderKey(sale.orderId()), inventory.unpaidKey()));
        List<String> arguments = new ArrayList<>(List.of(sale.orderId(), Long.toString(System.currentTimeMillis())));
        sale.items().forEach((product, quantity) -> {
            keys.addAll(keysOf(product));
            arguments.addAll(List.of(product, quantity.toString()));
        });
        return redis.run(SELL, keys, arguments);
    }

    private String cancel(Order order) {
        List<String> keys = new ArrayList<>(List.of(inventory.orderKey(order.id()), inventory.unpaidKey()));
        List<String> arguments = new ArrayList<>(List.of(order.id()));
        for (Order.Part part : order.parts()) {
            keys.addAll(keysOf(part.product()));
            arguments.addAll(List.of(part.warehouse(), Long.toString(part.units())));
        }
        return redis.run(CANCEL, keys, arguments);
    }

    private String restock(Restock restock) {
        return redis.run(
                RESTOCK,
                keysOf(restock.product()),
                List.of(restock.warehouse(), Long.toString(restock.units()), Integer.toString(Restock.MAX_WAREHOUSES)));
    }

    private List<String> keysOf(String product) {
        return List.of(inventory.stockKey(product), inventory.ledgerKey(product));
    }

    @Override
    public Class<? extends Inventory> inventory() {
        return RedisInventory.class;
    }
}
