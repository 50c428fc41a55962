package dev.baton.compare.mistakes;

import dev.baton.Baton;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.strategy.Strategy;
import java.util.concurrent.locks.Lock;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** MISTAKE: the lock is sound, but it is released before the commit, so the next holder reads the old count. */
@Component("strategy:lock-in-transaction")
class LockInTransaction implements Strategy, DisposableBean {
    private final Baton baton;
    private final SqlInventory inventory;

    LockInTransaction(
            @Value("${baton.store}") String store,
            @Value("${baton.namespace}") String namespace,
            SqlInventory inventory) {
        // The starter's Baton refuses this mistake, so it takes one that knows nothing of Spring.
        this.baton = Baton.builder().store(store).namespace(namespace).connect();
        this.inventory = inventory;
    }

    @Override
    @Transactional
    public void apply(Change change) {
        Lock lock = baton.multiLock(change.products().toArray(String[]::new));
        lock.lock();
        try {
            inventory.write(change, inventory.rows(change.products()));
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void destroy() {
        baton.close();
    }
}
