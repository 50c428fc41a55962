package dev.baton.shop.strategy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Refusal;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Correct in one process only, like {@code synchronized}, but with a limit on the wait. */
@Lazy
@Component("strategy:reentrant-lock")
public class WithReentrantLock implements Strategy {
    private final ReentrantLock lock = new ReentrantLock();
    private final SqlInventory inventory;

    public WithReentrantLock(SqlInventory inventory) {
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) throws InterruptedException {
        if (!lock.tryLock(WAIT.toMillis(), MILLISECONDS)) {
            throw Refusal.busy();
        }
        try {
            inventory.readAndWrite(change);
        } finally {
            lock.unlock();
        }
    }
}
