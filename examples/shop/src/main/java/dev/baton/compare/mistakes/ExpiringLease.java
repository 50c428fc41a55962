package dev.baton.compare.mistakes;

import dev.baton.shop.inventory.Database;
import dev.baton.shop.inventory.Redis;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Row;
import dev.baton.shop.strategy.SetNxLock;
import dev.baton.shop.strategy.Strategy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.springframework.stereotype.Component;

/**
 * MISTAKE: {@code redis-setnx}, with work that now and then outlasts the lease. The next holder enters, and the slow one
 * writes over its sales. Both times are scaled down, so that a short sale meets what production meets rarely.
 */
@Component("strategy:expiring-lease")
class ExpiringLease implements Strategy {
    private static final Duration LEASE = Duration.ofMillis(50);
    private static final Duration SLOW_CALL = Duration.ofMillis(250);
    private static final int ONE_SLOW_CALL_IN = 50;

    private final AtomicLong calls = new AtomicLong();
    private final SetNxLock lock;
    private final Database database;
    private final SqlInventory inventory;

    ExpiringLease(Redis redis, Database database, SqlInventory inventory) {
        this.lock = new SetNxLock(redis, LEASE);
        this.database = database;
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) throws InterruptedException {
        lock.run(
                change.products(),
                () -> database.inTransaction(() -> {
                    List<Row> rows = inventory.rows(change.products());
                    if (calls.incrementAndGet() % ONE_SLOW_CALL_IN == 10) {
                        LockSupport.parkNanos(SLOW_CALL.toNanos());
                    }
                    inventory.write(change, rows);
                }));
    }
}
