package dev.baton.redis.internal.store;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.inspect.Finding;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.spi.Answer;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreStatus;
import dev.baton.spi.StoredClaim;
import dev.baton.support.Durations;
import dev.baton.support.Effects;
import dev.baton.support.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the store, with its thread and connections, after the heap has been full. An {@link OutOfMemoryError} ends
 * Netty's thread, or leaves a reply half read. The claims are on the server, so nothing of value is lost.
 */
public final class RestartingStore implements Store {
    private static final long RESTART_SPACING = SECONDS.toNanos(1);

    private static final long OVERLAP = SECONDS.toNanos(2);
    private static final ThreadFactory THREADS = Threads.daemons("redis-closer");

    private record Running(RedisRuntime runtime, RestartableStore store) {}

    private final Supplier<RedisRuntime> runtimes;
    private final Set<MovableWatch> watches = ConcurrentHashMap.newKeySet();
    /** The runtimes that have not been closed yet. If closing one runs out of memory, the next restart tries again. */
    private final Set<RedisRuntime> unclosed = ConcurrentHashMap.newKeySet();

    private volatile Running running;
    private long restartedAt = System.nanoTime() - RESTART_SPACING;

    public RestartingStore(Supplier<RedisRuntime> runtimes, Function<RedisRuntime, RestartableStore> stores) {
        this.runtimes = runtimes;
        RedisRuntime runtime = runtimes.get();
        try {
            running = new Running(runtime, stores.apply(runtime));
            running.store().awaitStartup();
        } catch (RuntimeException | Error e) {
            runtime.close();
            throw e;
        }
    }

    private Store store() {
        if (running.runtime().mayBeDamaged()) {
            restart();
        }
        return running.store();
    }

    private synchronized void restart() {
        Running old = running;
        if (!old.runtime().mayBeDamaged() || System.nanoTime() - restartedAt < RESTART_SPACING) {
            return;
        }
        restartedAt = System.nanoTime();
        try {
            unclosed.add(old.runtime());
            RedisRuntime runtime = runtimes.get();
            unclosed.add(runtime);
            runtime.startupEnded();
            running = new Running(runtime, old.store().restartOn(runtime));
            unclosed.remove(runtime);
            watches.forEach(MovableWatch::subscribe);
            List<RedisRuntime> replaced = List.copyOf(unclosed);
            THREADS.newThread(() -> Effects.runSafely(() -> closeLater(replaced)))
                    .start();
        } catch (OutOfMemoryError stillFull) {
            // A later call tries again.
        }
    }

    /** Gives the requests in progress their time first, because a replaced runtime may be in good order. */
    private void closeLater(List<RedisRuntime> replaced) {
        LockSupport.parkNanos(OVERLAP);
        for (RedisRuntime runtime : replaced) {
            runtime.close();
            unclosed.remove(runtime);
        }
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        return store().claim(claim, queue);
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> claims) {
        return store().renew(claims);
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        return store().release(claim);
    }

    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        return store().revoke(name, claimId);
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        return store().inspect(name);
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        return store().list(prefix, cursor);
    }

    @Override
    public CompletableFuture<Instant> time() {
        return store().time();
    }

    @Override
    public CompletableFuture<StoreStatus> status() {
        return store().status();
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        return store().diagnose();
    }

    @Override
    public Optional<Cells> cells() {
        return running.store().cells().map(present -> new CurrentCells());
    }

    @Override
    public void close() {
        Running last;
        synchronized (this) {
            last = running;
            restartedAt = System.nanoTime() + Durations.FOREVER.toNanos();
        }
        last.store().close();
        unclosed.forEach(RedisRuntime::close);
    }

    private final class CurrentCells implements Cells {
        private Cells current() {
            return store().cells().orElseThrow();
        }

        @Override
        public CompletableFuture<Cell> read(String key) {
            return current().read(key);
        }

        @Override
        public CompletableFuture<Cell> compareAndSet(
                String key, @Nullable String expected, @Nullable String value, @Nullable Duration keep) {
            return current().compareAndSet(key, expected, value, keep);
        }

        @Override
        public CompletableFuture<Page<Cell>> list(String prefix, @Nullable String cursor) {
            return current().list(prefix, cursor);
        }

        @Override
        public Watch watch(String key, Runnable onChange) {
            MovableWatch watch = new MovableWatch(key, onChange);
            watches.add(watch);
            watch.subscribe();
            return watch;
        }
    }

    private final class MovableWatch implements Cells.Watch {
        private final String key;
        private final Runnable onChange;
        private Cells.Watch subscription = () -> {};

        MovableWatch(String key, Runnable onChange) {
            this.key = key;
            this.onChange = onChange;
        }

        synchronized void subscribe() {
            if (watches.contains(this)) {
                subscription.close();
                subscription = running.store().cells().orElseThrow().watch(key, onChange);
            }
        }

        @Override
        public synchronized void close() {
            watches.remove(this);
            subscription.close();
        }
    }
}
