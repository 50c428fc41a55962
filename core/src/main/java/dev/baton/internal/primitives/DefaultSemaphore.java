package dev.baton.internal.primitives;

import dev.baton.DistributedLock;
import dev.baton.DistributedSemaphore;
import dev.baton.Hold;
import dev.baton.LockKind;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.engine.Engine;
import dev.baton.spi.Claim;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A semaphore is a name whose claims weigh their permits. */
public record DefaultSemaphore(Engine engine, String name, int capacity) implements DistributedSemaphore {

    public DefaultSemaphore {
        Names.check(name);
        if (capacity < 1 || capacity == Claim.LOCK_CAPACITY) {
            throw new IllegalArgumentException(
                    "A semaphore's capacity must be from 1 to " + (Claim.LOCK_CAPACITY - 1) + ", but is " + capacity);
        }
    }

    @Override
    public Hold acquire(int permits, Duration wait) throws InterruptedException {
        return share(permits).acquire(wait);
    }

    @Override
    public CompletableFuture<Hold> acquireAsync(int permits, Duration wait) {
        return share(permits).acquireAsync(wait);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> callAsync(
            int permits, Duration wait, Function<? super Hold, ? extends CompletionStage<T>> body) {
        return share(permits).callAsync(wait, body);
    }

    private DistributedLock share(int permits) {
        if (permits < 1 || permits > capacity) {
            throw new IllegalArgumentException(
                    "The number of permits must be from 1 to the capacity of " + capacity + ", but is " + permits);
        }
        return engine.lock(List.of(new LockSpec(name, LockKind.SEMAPHORE, permits, capacity)));
    }
}
