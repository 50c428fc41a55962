package dev.baton.shop.strategy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.shop.ShopProperties;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Refusal;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisURI;
import java.util.ArrayDeque;
import java.util.Deque;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Takes a Redisson lock for each product, around the transaction. With no lease given, its watchdog renews it. */
@Lazy
@Component("strategy:redisson")
class WithRedisson implements Strategy, AutoCloseable {
    private final RedissonClient redisson;
    private final String prefix;
    private final SqlInventory inventory;

    WithRedisson(ShopProperties properties, SqlInventory inventory) {
        // The URI is read as the other strategies read it: Redisson would want a port, and take a + for a space.
        RedisURI uri = RedisURI.create(properties.requireRedis());
        RedisCredentials login =
                uri.getCredentialsProvider().resolveCredentials().block();
        Config config = new Config();
        if (login != null && login.hasPassword()) {
            config.setUsername(login.getUsername()).setPassword(new String(login.getPassword()));
        }
        config.useSingleServer()
                .setAddress((uri.isSsl() ? "rediss://" : "redis://") + uri.getHost() + ":" + uri.getPort())
                .setDatabase(uri.getDatabase());
        this.redisson = Redisson.create(config);
        this.prefix = properties.prefix() + ":redisson:";
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) throws InterruptedException {
        Deque<RLock> held = new ArrayDeque<>();
        try {
            for (String product : change.products()) {
                RLock lock = redisson.getLock(prefix + product);
                if (!lock.tryLock(WAIT.toMillis(), MILLISECONDS)) {
                    throw Refusal.busy();
                }
                held.push(lock);
            }
            inventory.readAndWrite(change);
        } finally {
            unlock(held);
        }
    }

    /** A lock that is skipped because another failed to unlock would be renewed for ever. */
    private static void unlock(Deque<RLock> held) {
        if (!held.isEmpty()) {
            try {
                held.pop().unlock();
            } finally {
                unlock(held);
            }
        }
    }

    @Override
    public void close() {
        redisson.shutdown();
    }
}
