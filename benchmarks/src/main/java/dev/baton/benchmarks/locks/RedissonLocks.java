package dev.baton.benchmarks.locks;

import dev.baton.support.StoreUri;
import java.util.Set;
import org.redisson.Redisson;
import org.redisson.api.RSemaphore;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson. Of its two semaphores this takes the cheaper, whose permits have no lease. */
public final class RedissonLocks implements Locks {
    private final RedissonClient redisson;

    public RedissonLocks(String uri) {
        redisson = connect(uri);
    }

    static RedissonClient connect(String uri) {
        StoreUri parts = StoreUri.parse(uri, 0, Set.of());
        String[] addresses =
                parts.addresses().stream().map(address -> "redis://" + address).toArray(String[]::new);
        Config config = new Config();
        switch (parts.scheme()) {
            case "redis-sentinel" ->
                config.useSentinelServers().setMasterName(parts.fragment()).addSentinelAddress(addresses);
            case "redis-cluster" -> config.useClusterServers().addNodeAddress(addresses);
            default -> config.useSingleServer().setAddress(addresses[0]);
        }
        return Redisson.create(config);
    }

    @Override
    public void createSemaphore(String name) {
        redisson.getSemaphore(name).trySetPermits(PERMITS);
    }

    @Override
    public void hold(Mode mode, String name, Body body) throws InterruptedException {
        switch (mode) {
            case EXCLUSIVE -> Locks.under(redisson.getLock(name), body);
            case FAIR -> Locks.under(redisson.getFairLock(name), body);
            case READ -> Locks.under(redisson.getReadWriteLock(name).readLock(), body);
            case WRITE -> Locks.under(redisson.getReadWriteLock(name).writeLock(), body);
            case PERMIT -> {
                RSemaphore semaphore = redisson.getSemaphore(name);
                semaphore.acquire();
                try {
                    body.run();
                } finally {
                    semaphore.release();
                }
            }
        }
    }

    @Override
    public void close() {
        redisson.shutdown();
    }
}
