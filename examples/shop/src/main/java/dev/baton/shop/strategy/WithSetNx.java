package dev.baton.shop.strategy;

import dev.baton.shop.inventory.Redis;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import java.time.Duration;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Takes a hand-made Redis lock. It is correct for as long as no transaction outlasts the lease. */
@Lazy
@Component("strategy:redis-setnx")
class WithSetNx implements Strategy {
    private final SetNxLock lock;
    private final SqlInventory inventory;

    WithSetNx(Redis redis, SqlInventory inventory) {
        this.lock = new SetNxLock(redis, Duration.ofSeconds(30));
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) throws InterruptedException {
        lock.run(change.products(), () -> inventory.readAndWrite(change));
    }
}
