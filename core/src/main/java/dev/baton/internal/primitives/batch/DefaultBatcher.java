package dev.baton.internal.primitives.batch;

import dev.baton.Batcher;
import dev.baton.LimitExceededException;
import dev.baton.LockKind;
import dev.baton.internal.async.RequestMerger;
import dev.baton.internal.async.Stages;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.Futures;
import dev.baton.spi.Store;
import dev.baton.spi.StoreStatus;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Puts each call into the {@link CallQueue} of its name, and waits for its result. */
public final class DefaultBatcher<I, R extends @Nullable Object> implements Batcher<I, R> {
    private static final int DEFAULT_BATCH_SIZE = 500;
    private static final int DEFAULT_QUEUED = 100_000;

    /** Even a call that does not want to wait gives the batch thread this long to take a free lock. */
    private static final long MIN_WAIT = TimeUnit.MILLISECONDS.toNanos(5);

    /** A call that has waited this long asks whether the store has paused its grants. */
    private static final long PAUSE_CHECK = TimeUnit.MILLISECONDS.toNanos(100);

    private final Engine engine;
    private final BatchThreads threads;
    private final Body<I, R> body;
    private final int maxBatchSize;
    private final int maxQueued;
    private final Semaphore room;
    private final RequestMerger<Store, StoreStatus> statusRequests;
    private final Map<String, CallQueue<I, R>> queues = new ConcurrentHashMap<>();

    public DefaultBatcher(Engine engine, BatchThreads threads, Body<I, R> body) {
        this(engine, threads, Objects.requireNonNull(body, "body"), DEFAULT_BATCH_SIZE, DEFAULT_QUEUED);
    }

    private DefaultBatcher(Engine engine, BatchThreads threads, Body<I, R> body, int maxBatchSize, int maxQueued) {
        if (maxBatchSize < 1 || maxQueued < 1) {
            throw new IllegalArgumentException(
                    "The limits of a batcher must be at least 1, but one is " + Math.min(maxBatchSize, maxQueued));
        }
        this.engine = engine;
        this.threads = threads;
        this.body = body;
        this.maxBatchSize = maxBatchSize;
        this.maxQueued = maxQueued;
        this.room = new Semaphore(maxQueued);
        this.statusRequests =
                new RequestMerger<>((store, callers) -> engine.calls().send(store::status));
    }

    @Override
    public R call(String name, I item, Duration wait) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        long waitNanos = nanos(wait);
        LockSpec spec = LockSpec.lock(name, LockKind.EXCLUSIVE);
        if (engine.lock(List.of(spec)).isHeldByCurrentThread()) {
            throw new IllegalStateException("This thread holds the " + spec
                    + ", so its batch could never start. Do the work directly, or release the lock first");
        }
        CallQueue.Call<I, R> call = new CallQueue.Call<>(item);
        CallQueue<I, R> queue = enqueue(spec, call);
        try {
            if (waitNanos > PAUSE_CHECK && !Futures.await(call.result, PAUSE_CHECK)) {
                failIfPaused(queue, call, waitNanos - PAUSE_CHECK);
            }
            if (!Futures.await(call.result, waitNanos > PAUSE_CHECK ? waitNanos - PAUSE_CHECK : waitNanos)) {
                queue.expire(call);
                Futures.await(call.result, Long.MAX_VALUE);
            }
        } catch (InterruptedException e) {
            if (queue.withdraw(call)) {
                throw e;
            }
            Thread.currentThread().interrupt();
        }
        return Stages.join(call.result);
    }

    @Override
    public CompletableFuture<R> callAsync(String name, I item, Duration wait) {
        long waitNanos = nanos(wait);
        LockSpec spec = LockSpec.lock(name, LockKind.EXCLUSIVE);
        return Futures.start(() -> {
            CallQueue.Call<I, R> call = new CallQueue.Call<>(item);
            CallQueue<I, R> queue = enqueue(spec, call);
            Future<?> timer = engine.scheduler().schedule(waitNanos, () -> queue.expire(call));
            Future<?> pauseCheck =
                    engine.scheduler().schedule(PAUSE_CHECK, () -> failIfPaused(queue, call, waitNanos - PAUSE_CHECK));
            return Stages.forCaller(engine.scheduler(), call.result, () -> {
                timer.cancel(false);
                pauseCheck.cancel(false);
                queue.withdraw(call);
            });
        });
    }

    /** A call whose wait ends before the store's pause does cannot succeed, so it fails now and says when to retry. */
    private void failIfPaused(CallQueue<I, R> queue, CallQueue.Call<I, R> call, long waitLeft) {
        statusRequests.submit(engine.store()).thenAccept(status -> {
            if (status.pausedFor().toNanos() > Math.max(0, waitLeft)) {
                queue.failIfPausedFor(waitLeft, call);
            }
        });
    }

    private static long nanos(Duration wait) {
        return Math.max(MIN_WAIT, Durations.cap(wait).toNanos());
    }

    private CallQueue<I, R> enqueue(LockSpec spec, CallQueue.Call<I, R> call) {
        engine.lifecycle().checkOpen();
        engine.settings().hook().beforeBatchCall(spec.name());
        if (!room.tryAcquire()) {
            throw new LimitExceededException(
                    "queued batcher calls",
                    maxQueued + " calls are waiting for their batches. Try again later, or raise the limit with"
                            + " withMaxQueued");
        }
        while (true) {
            CallQueue<I, R> queue = queues.computeIfAbsent(
                    spec.name(), name -> new CallQueue<>(engine, threads, spec, body, maxBatchSize, room, queues));
            if (queue.add(call)) {
                return queue;
            }
        }
    }

    @Override
    public Batcher<I, R> withMaxBatchSize(int items) {
        return new DefaultBatcher<>(engine, threads, body, items, maxQueued);
    }

    @Override
    public Batcher<I, R> withMaxQueued(int calls) {
        return new DefaultBatcher<>(engine, threads, body, maxBatchSize, calls);
    }
}
