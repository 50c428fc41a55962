package dev.baton.shop.strategy;

import dev.baton.shop.inventory.Redis;
import dev.baton.shop.model.Refusal;
import io.lettuce.core.SetArgs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** SET NX PX to take a lock, and compare-and-delete to release it. Waiters poll, and nothing renews the lease. */
public final class SetNxLock {
    private static final Redis.Script UNLOCK = Redis.Script.load(SetNxLock.class, "unlock.lua");

    private final Redis redis;
    private final Duration lease;

    public SetNxLock(Redis redis, Duration lease) {
        this.redis = redis;
        this.lease = lease;
    }

    /** Runs {@code work} after taking the lock of each product. */
    public void run(SortedSet<String> products, Runnable work) throws InterruptedException {
        String holder = UUID.randomUUID().toString();
        long deadline = System.nanoTime() + Strategy.WAIT.toNanos();
        List<String> keys = new ArrayList<>();
        try {
            for (String product : products) {
                String key = redis.key("setnx:" + product);
                // Listed first, because a SET whose answer is lost may have been applied.
                keys.add(key);
                while (!tryTake(key, holder)) {
                    if (System.nanoTime() - deadline > 0) {
                        throw Refusal.busy();
                    }
                    Thread.sleep(ThreadLocalRandom.current().nextLong(5, 50));
                }
            }
            work.run();
        } finally {
            redis.run(UNLOCK, keys, List.of(holder));
        }
    }

    private boolean tryTake(String key, String holder) {
        return redis.call(
                commands -> commands.set(key, holder, SetArgs.Builder.nx().px(lease)) != null);
    }
}
