package dev.baton.shop.strategy;

import dev.baton.shop.inventory.Inventory;
import dev.baton.shop.inventory.Redis;
import dev.baton.shop.inventory.RedisInventory;
import dev.baton.shop.model.Cancellation;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Conflict;
import dev.baton.shop.model.Movement;
import dev.baton.shop.model.Order;
import dev.baton.shop.model.Refusal;
import dev.baton.shop.model.Row;
import dev.baton.shop.model.Sale;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Keeps the stock in Redis. EXEC writes nothing if a watched key has changed, and then the shop tries again. */
@Lazy
@Component("strategy:redis-watch")
class RedisWatch implements Strategy {
    private final Redis redis;
    private final RedisInventory inventory;

    RedisWatch(Redis redis, RedisInventory inventory) {
        this.redis = redis;
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) {
        String[] keys = Stream.concat(
                        change.products().stream().map(inventory::stockKey),
                        Stream.ofNullable(change.orderId()).map(inventory::orderKey))
                .toArray(String[]::new);
        boolean discarded = redis.call(commands -> {
            commands.watch(keys);
            List<Movement> movements;
            try {
                checkOrder(commands, change);
                movements = change.plan(inventory.rows(commands, change.products()));
            } catch (Refusal refusal) {
                commands.unwatch();
                throw refusal;
            }
            commands.multi();
            writeOrder(commands, change, movements);
            movements.forEach(movement -> move(commands, change, movement));
            return commands.exec().wasDiscarded();
        });
        if (discarded) {
            throw new Conflict();
        }
    }

    private void checkOrder(RedisCommands<String, String> commands, Change change) {
        if (change instanceof Sale sale && commands.exists(inventory.orderKey(sale.orderId())) > 0) {
            throw Refusal.idTaken(sale.orderId());
        }
        if (change instanceof Cancellation cancellation
                && !"PLACED".equals(commands.hget(inventory.orderKey(cancellation.orderId()), "state"))) {
            throw Refusal.orderClosed(cancellation.orderId());
        }
    }

    private void writeOrder(RedisCommands<String, String> commands, Change change, List<Movement> movements) {
        if (change instanceof Sale sale) {
            commands.hset(
                    inventory.orderKey(sale.orderId()),
                    Map.of("state", "PLACED", "parts", Order.formatParts(movements)));
            commands.zadd(inventory.unpaidKey(), (double) System.currentTimeMillis(), sale.orderId());
        } else if (change instanceof Cancellation cancellation) {
            commands.hset(inventory.orderKey(cancellation.orderId()), "state", "CANCELLED");
            commands.zrem(inventory.unpaidKey(), cancellation.orderId());
        }
    }

    private void move(RedisCommands<String, String> commands, Change change, Movement movement) {
        Row row = movement.row();
        String entry = row.warehouse() + " " + row.units() + " " + movement.after() + " " + change.reason();
        commands.hset(inventory.stockKey(row.product()), row.warehouse(), Long.toString(movement.after()));
        commands.rpush(
                inventory.ledgerKey(row.product()), change.orderId() == null ? entry : entry + " " + change.orderId());
    }

    @Override
    public Class<? extends Inventory> inventory() {
        return RedisInventory.class;
    }
}
