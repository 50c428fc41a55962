package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import dev.baton.StoreUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** Clients that keep taking one lock from each other, and check each hold against the one before. */
final class Contention implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<CompletableFuture<Void>> contenders = new ArrayList<>();
    private volatile boolean stopped;
    private Hold latest;
    private long latestAskedAt = System.nanoTime();

    Contention(String name, List<Baton> clients) {
        for (Baton client : clients) {
            contenders.add(CompletableFuture.runAsync(() -> contend(client, name), threads));
        }
    }

    private void contend(Baton client, String name) {
        while (!stopped) {
            long askedAt = System.nanoTime();
            try (Hold hold = client.lock(name).acquire(Duration.ofMillis(500))) {
                entered(hold, askedAt);
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            } catch (LockTimeoutException | StoreUnavailableException | LockLostException expected) {
                // Faults may keep a client out, or end its hold. They must not let two in.
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    private synchronized void entered(Hold hold, long askedAt) {
        boolean earlierIsValid = latest != null && latest.isValid();
        if (hold.isValid()) {
            assertThat(earlierIsValid).as("two valid holds").isFalse();
            assertThat(hold.token()).isGreaterThan(latest == null ? 0 : latest.token());
            latest = hold;
            latestAskedAt = askedAt;
        }
    }

    /** Waits for a hold that was asked for after this call. */
    void awaitProgress() {
        long start = System.nanoTime();
        RedisTestBase.eventually(() -> {
            contenders.forEach(contender -> contender.getNow(null));
            synchronized (this) {
                assertThat(latestAskedAt - start).isPositive();
            }
        });
    }

    /** Throws if any check has failed. */
    @Override
    public void close() {
        stopped = true;
        threads.shutdown();
        contenders.forEach(RedisTestBase::join);
    }
}
