package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.LockTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The primitives that admit one holder at a time. */
enum Mutex {
    LOCK,
    FAIR_LOCK,
    WRITE_LOCK,
    ONE_PERMIT;

    DistributedLock lock(Baton client, String name) {
        return switch (this) {
            case LOCK -> client.lock(name);
            case FAIR_LOCK -> client.fairLock(name);
            case WRITE_LOCK -> client.readWriteLock(name).writeLock();
            case ONE_PERMIT -> throw new IllegalStateException("A semaphore is not a Lock");
        };
    }

    Hold acquire(Baton client, String name, Duration wait) throws InterruptedException {
        return this == ONE_PERMIT
                ? client.semaphore(name, 1).acquire(1, wait)
                : lock(client, name).acquire(wait);
    }

    Hold acquire(Baton client, String name) throws InterruptedException {
        return acquire(client, name, LONGEST_WAIT);
    }

    CompletableFuture<Hold> acquireAsync(Baton client, String name) {
        return this == ONE_PERMIT
                ? client.semaphore(name, 1).acquireAsync(1, LONGEST_WAIT)
                : lock(client, name).acquireAsync(LONGEST_WAIT);
    }

    void assertBusy(Baton client, String name) {
        assertThatThrownBy(() -> acquire(client, name, Duration.ZERO)).isInstanceOf(LockTimeoutException.class);
    }

    /** Checks that the name can be taken without waiting, and returns the token that it then has. */
    long assertFree(Baton client, String name) throws InterruptedException {
        try (Hold hold = acquire(client, name, Duration.ZERO)) {
            return hold.token();
        }
    }
}
