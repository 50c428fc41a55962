package dev.baton.benchmarks.locks;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import net.javacrumbs.shedlock.provider.mongo.MongoLockProvider;

/** ShedLock's MongoDB provider. It cannot wait for a lock, so a caller that finds it busy tries again every 10 ms. */
public final class ShedLockLocks implements Locks {
    private static final Duration LOCK_AT_MOST = Duration.ofSeconds(30);
    private static final long RETRY_MILLIS = 10;

    private final MongoClient client;
    private final LockProvider provider;

    public ShedLockLocks(String uri) {
        client = MongoClients.create(uri);
        provider = new MongoLockProvider(client.getDatabase("shedlock"));
    }

    @Override
    public void hold(Mode mode, String name, Body body) throws InterruptedException {
        Optional<SimpleLock> lock = tryLock(name);
        while (lock.isEmpty()) {
            Thread.sleep(RETRY_MILLIS);
            lock = tryLock(name);
        }
        try {
            body.run();
        } finally {
            lock.get().unlock();
        }
    }

    private Optional<SimpleLock> tryLock(String name) {
        return provider.lock(new LockConfiguration(Instant.now(), name, LOCK_AT_MOST, Duration.ZERO));
    }

    @Override
    public void close() {
        client.close();
    }
}
