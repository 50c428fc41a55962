package dev.baton.shop.strategy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.shop.ShopProperties;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Refusal;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessLock;
import org.apache.curator.framework.recipes.locks.InterProcessMultiLock;
import org.apache.curator.retry.ExponentialBackoffRetry;
import org.springframework.context.annotation.Lazy;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.stereotype.Component;

/** Takes a Curator mutex for each product, around the transaction. It lasts as long as the ZooKeeper session. */
@Lazy
@Component("strategy:curator")
class WithCurator implements Strategy, AutoCloseable {
    private final CuratorFramework curator;
    private final String root;
    private final SqlInventory inventory;

    WithCurator(ShopProperties properties, SqlInventory inventory) {
        this.curator =
                CuratorFrameworkFactory.newClient(properties.requireZookeeper(), new ExponentialBackoffRetry(100, 3));
        this.root = "/" + properties.prefix() + "/";
        this.inventory = inventory;
        curator.start();
    }

    @Override
    public void apply(Change change) throws InterruptedException {
        List<String> paths =
                change.products().stream().map(product -> root + product).toList();
        InterProcessLock lock = new InterProcessMultiLock(curator, paths);
        if (!ask(() -> lock.acquire(WAIT.toMillis(), MILLISECONDS))) {
            throw Refusal.busy();
        }
        try {
            inventory.readAndWrite(change);
        } finally {
            ask(() -> {
                lock.release();
                return true;
            });
        }
    }

    private static boolean ask(Callable<Boolean> request) throws InterruptedException {
        try {
            return request.call();
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            throw new DataAccessResourceFailureException("ZooKeeper failed", e);
        }
    }

    @Override
    public void close() {
        curator.close();
    }
}
