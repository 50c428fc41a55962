package dev.baton.shop.inventory;

import dev.baton.shop.model.LedgerEntry;
import dev.baton.shop.model.Order;
import dev.baton.shop.model.Row;
import io.lettuce.core.Limit;
import io.lettuce.core.Range;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** The inventory on one Redis server. They are only as durable as that server is set up to be. */
@Lazy
@Component
public class RedisInventory implements Inventory {
    private static final Redis.Script PAY = Redis.Script.load(RedisInventory.class, "pay.lua");

    private final Redis redis;

    RedisInventory(Redis redis) {
        this.redis = redis;
    }

    /** A hash from warehouse to units. */
    public String stockKey(String product) {
        return redis.key("stock:" + product);
    }

    /** A list of {@code warehouse before after reason [order]}. */
    public String ledgerKey(String product) {
        return redis.key("ledger:" + product);
    }

    /** A hash with the fields {@code state} and {@code parts}. */
    public String orderKey(String id) {
        return redis.key("order:" + id);
    }

    /** A sorted set of order ids, by the time at which they were placed. */
    public String unpaidKey() {
        return redis.key("unpaid");
    }

    @Override
    public List<Row> rows(Collection<String> products) {
        return redis.call(commands -> rows(commands, products));
    }

    /** Reads rows on a connection that the caller has. */
    public List<Row> rows(RedisCommands<String, String> commands, Collection<String> products) {
        List<Row> rows = new ArrayList<>();
        for (String product : products) {
            new TreeMap<>(commands.hgetall(stockKey(product)))
                    .forEach((warehouse, units) -> rows.add(new Row(product, warehouse, Long.parseLong(units), 1)));
        }
        return rows;
    }

    @Override
    public Optional<Order> order(String id) {
        Map<String, String> fields = redis.call(commands -> commands.hgetall(orderKey(id)));
        String state = fields.get("state");
        String parts = fields.get("parts");
        return state == null || parts == null ? Optional.empty() : Optional.of(Order.parse(id, state, parts));
    }

    @Override
    public void pay(String id) {
        redis.run(PAY, List.of(orderKey(id), unpaidKey()), List.of(id));
    }

    @Override
    public List<String> unpaidBefore(Instant time, int limit) {
        return redis.call(commands ->
                commands.zrangebyscore(unpaidKey(), Range.create(0L, time.toEpochMilli() - 1), Limit.from(limit)));
    }

    @Override
    public List<LedgerEntry> ledger(String product, long after, int limit) {
        long from = Math.min(after, Long.MAX_VALUE - limit);
        List<LedgerEntry> entries = new ArrayList<>();
        for (String line : redis.call(commands -> commands.lrange(ledgerKey(product), from, from + limit - 1))) {
            String[] words = line.split(" ", -1);
            entries.add(new LedgerEntry(
                    from + entries.size() + 1,
                    words[0],
                    Long.parseLong(words[1]),
                    Long.parseLong(words[2]),
                    words[3],
                    words.length > 4 ? words[4] : null));
        }
        return entries;
    }
}
