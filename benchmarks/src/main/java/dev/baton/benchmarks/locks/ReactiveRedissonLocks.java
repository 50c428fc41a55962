package dev.baton.benchmarks.locks;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.redisson.api.RLockReactive;
import org.redisson.api.RedissonClient;
import org.redisson.api.RedissonReactiveClient;
import reactor.core.publisher.Mono;

/** Redisson's reactive lock. Each call has an owner id of its own, in place of a thread's. */
public final class ReactiveRedissonLocks implements AsyncLocks {
    private final RedissonClient redisson;
    private final RedissonReactiveClient reactive;
    private final AtomicLong owners = new AtomicLong();

    public ReactiveRedissonLocks(String uri) {
        redisson = RedissonLocks.connect(uri);
        reactive = redisson.reactive();
    }

    @Override
    public CompletableFuture<Integer> holdAsync(String name, Supplier<CompletionStage<Integer>> body) {
        RLockReactive lock = reactive.getLock(name);
        long owner = owners.incrementAndGet();
        return Mono.usingWhen(lock.lock(owner).thenReturn(owner), held -> Mono.fromCompletionStage(body), lock::unlock)
                .toFuture();
    }

    @Override
    public void close() {
        redisson.shutdown();
    }
}
