package dev.baton.internal.primitives.batch;

import dev.baton.BatchFailedException;
import dev.baton.Batcher;
import dev.baton.Hold;
import dev.baton.LimitExceededException;
import dev.baton.LockTimeoutException;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Lifecycle;
import dev.baton.internal.runtime.Moment;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait for one name. A batch thread waits for the lock, and only then takes calls out of the queue, so each
 * batch has all that arrived meanwhile. A call leaves the queue exactly once, under this object's monitor: into a batch, or
 * with a failure. That is why the body never sees a call that has timed out.
 */
final class CallQueue<I, R extends @Nullable Object> {
    private static final long PROBE_AGAIN = TimeUnit.MILLISECONDS.toNanos(5);

    static final class Call<I, R extends @Nullable Object> {
        final I item;
        final CompletableFuture<R> result = new CompletableFuture<>();

        Call(I item) {
            this.item = item;
        }
    }

    private final Engine engine;
    private final BatchThreads threads;
    private final LockSpec spec;
    private final Batcher.Body<I, R> body;
    private final int maxBatchSize;
    private final Semaphore room;
    private final Map<String, CallQueue<I, R>> queuesByName;
    private final Runnable onClose = this::failAtClose;

    private final Set<Call<I, R>> queued = new LinkedHashSet<>();

    /** Calls whose wait is over. They stay queued until it is known whether the lock is busy or the store is down. */
    private final List<Call<I, R>> expired = new ArrayList<>();

    private @Nullable Thread waitingForLock;
    private boolean started;
    private boolean hasThread;
    private boolean probing;
    private boolean retired;

    CallQueue(
            Engine engine,
            BatchThreads threads,
            LockSpec spec,
            Batcher.Body<I, R> body,
            int maxBatchSize,
            Semaphore room,
            Map<String, CallQueue<I, R>> queuesByName) {
        this.engine = engine;
        this.threads = threads;
        this.spec = spec;
        this.body = body;
        this.maxBatchSize = maxBatchSize;
        this.room = room;
        this.queuesByName = queuesByName;
    }

    /** Returns false if this queue has just been retired, so that the call needs a new one. */
    boolean add(Call<I, R> call) {
        boolean first;
        synchronized (this) {
            if (retired) {
                return false;
            }
            queued.add(call);
            first = !started;
            started = true;
        }
        if (first) {
            engine.lifecycle().addCloseAction(onClose);
            threads.serve(this);
        }
        return true;
    }

    /** Takes a call out of the queue, if it is still there. The lock is no longer waited for once no call is left. */
    synchronized boolean withdraw(Call<I, R> call) {
        if (!queued.remove(call)) {
            return false;
        }
        room.release();
        if (queued.isEmpty() && waitingForLock != null) {
            waitingForLock.interrupt();
        }
        return true;
    }

    // The batch thread

    /** Waits for the lock and runs one batch. Returns whether more calls are queued. */
    boolean runBatch() {
        try {
            if (beginWait()) {
                run(engine.lock(List.of(spec)).acquire(Durations.FOREVER));
            }
        } catch (InterruptedException allWithdrawn) {
            // Calls that have arrived since are served by the next turn.
        } catch (Throwable failure) {
            failQueued(failure);
        }
        return !retireIfEmpty();
    }

    private synchronized boolean beginWait() {
        Thread.interrupted(); // An earlier withdrawal or body may have left the flag set.
        hasThread = true;
        waitingForLock = queued.isEmpty() ? null : Thread.currentThread();
        return waitingForLock != null;
    }

    private void run(Hold hold) {
        List<Call<I, R>> batch = takeBatch();
        List<R> results;
        try (hold) {
            results = batch.isEmpty() ? List.of() : runBody(hold, batch);
        } catch (Throwable failure) {
            batch.forEach(call -> call.result.completeExceptionally(new CompletionException(failure)));
            return;
        }
        for (int i = 0; i < batch.size(); i++) {
            batch.get(i).result.complete(results.get(i));
        }
    }

    private synchronized List<Call<I, R>> takeBatch() {
        waitingForLock = null;
        Thread.interrupted(); // An interrupt from a withdrawal must not reach the body.
        List<Call<I, R>> batch = new ArrayList<>(Math.min(queued.size(), maxBatchSize));
        for (Iterator<Call<I, R>> calls = queued.iterator(); calls.hasNext() && batch.size() < maxBatchSize; ) {
            batch.add(calls.next());
            calls.remove();
        }
        room.release(batch.size());
        return batch;
    }

    private List<R> runBody(Hold hold, List<Call<I, R>> batch) {
        Moment start = engine.scheduler().now();
        boolean failed = true;
        try {
            List<I> items = batch.stream().map(call -> call.item).toList();
            List<R> results =
                    engine.settings().hook().aroundBatch(spec.name(), hold, () -> body.run(spec.name(), hold, items));
            if (results == null || results.size() != batch.size()) {
                throw new BatchFailedException(
                        "The batch for the " + spec + " had " + batch.size()
                                + " items, but its body returned "
                                + (results == null ? "null" : results.size() + " results")
                                + ". It must return one result for each item",
                        null);
            }
            failed = false;
            return new ArrayList<>(results);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new BatchFailedException("The batch for the " + spec + " failed: " + e, e);
        } finally {
            Duration took = Duration.ofNanos(engine.scheduler().now().since(start));
            engine.events().batchRan(spec.name(), batch.size(), took, failed);
        }
    }

    private boolean retireIfEmpty() {
        synchronized (this) {
            waitingForLock = null;
            hasThread = false;
            if (!queued.isEmpty()) {
                return false;
            }
            retired = true;
            queuesByName.remove(spec.name(), this);
        }
        engine.lifecycle().removeCloseAction(onClose);
        return true;
    }

    /** Fails all calls, because no thread could be started for them. */
    void abandon(Throwable failure) {
        while (!retireIfEmpty()) {
            failQueued(failure);
        }
    }

    // Calls that fail

    /** Notes that the wait of this call is over. It fails as soon as the reason is known, unless a batch takes it first. */
    void expire(Call<I, R> call) {
        synchronized (this) {
            if (!queued.contains(call)) {
                return;
            }
            expired.add(call);
            if (probing) {
                return;
            }
            probing = true;
        }
        probe();
    }

    /** Tries the lock without waiting, because only the engine can tell a busy lock from a store that is down. */
    private void probe() {
        List<Call<I, R>> calls;
        synchronized (this) {
            expired.removeIf(call -> !queued.contains(call));
            calls = List.copyOf(expired);
            probing = !calls.isEmpty();
        }
        if (calls.isEmpty()) {
            return;
        }
        tryLock().thenAccept(failure -> {
            Throwable reason = reasonToFail(failure.orElse(null));
            if (reason != null) {
                fail(calls, reason);
            }
            engine.scheduler().schedule(reason == null ? PROBE_AGAIN : 0, this::probe);
        });
    }

    /** Fails the call if this name is paused for longer than the given time. A cluster may have paused only other names. */
    void failIfPausedFor(long nanos, Call<I, R> call) {
        tryLock().thenAccept(failure -> {
            if (failure.orElse(null) instanceof StoreUnavailableException paused
                    && paused.retryAfter().orElse(Duration.ZERO).toNanos() > nanos) {
                fail(List.of(call), paused);
            }
        });
    }

    /** Returns why the lock cannot be had at once, or empty if it is free. */
    private CompletableFuture<Optional<Throwable>> tryLock() {
        return engine.acquireInBackground(spec, Duration.ZERO, "batcher").handle((hold, error) -> {
            if (hold != null) {
                hold.closeAsync();
            }
            return Optional.ofNullable(error).map(Futures::unwrap);
        });
    }

    /** Returns null if the batch thread is about to take the calls. */
    private synchronized @Nullable Throwable reasonToFail(@Nullable Throwable probeFailure) {
        if (probeFailure == null && !hasThread && threads.areAllBusy()) {
            return new LimitExceededException(
                    "batcher threads",
                    "All " + BatchThreads.MAX_THREADS + " were busy with other names for the whole wait for the " + spec
                            + ". Wait longer, or make the batches quicker");
        }
        Thread thread = waitingForLock;
        boolean justGranted = thread != null
                && probeFailure instanceof LockTimeoutException busy
                && busy.holder().equals(Optional.of(engine.identity().owner(thread.getName())));
        return justGranted ? null : probeFailure;
    }

    private void failAtClose() {
        failQueued(Lifecycle.closedError());
    }

    private void failQueued(Throwable failure) {
        List<Call<I, R>> calls;
        synchronized (this) {
            calls = List.copyOf(queued);
        }
        fail(calls, failure);
    }

    private void fail(List<Call<I, R>> calls, Throwable failure) {
        for (Call<I, R> call : calls) {
            if (withdraw(call)) {
                call.result.completeExceptionally(failure);
            }
        }
    }
}
