package dev.baton.support.records;

import dev.baton.BatonException;
import dev.baton.LimitExceededException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.BatchQueue;
import dev.baton.support.Effects;
import dev.baton.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the operations of each record in order, on a few threads. Those that arrive while a batch runs share the next one.
 * Records with a renewal or a release get a thread before the others.
 */
final class Dispatcher {
    private static final int MAX_BATCH = 1000;
    private static final int MAX_ACTIVE_RECORDS = 100_000;

    private final Map<String, ActiveRecord> active = new ConcurrentHashMap<>();
    private final BatchQueue<Runnable> ready = new BatchQueue<>(Integer.MAX_VALUE, task -> task);
    /** It reuses the thread that was busy last, so a client with little to do has only one or two. */
    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Threads.daemons("records"),
            new ThreadPoolExecutor.DiscardPolicy());

    private final Semaphore freeWorkers;
    private final Updater updater;
    private final ServerClock clock;
    private final Function<ActiveRecord, Runnable> findChanges;
    private final long timeoutMicros;
    private final int maxNames;
    private final boolean callerRuns;
    private volatile boolean closed;

    /**
     * Makes a dispatcher, which starts threads only when it has work for them.
     *
     * @param callerRuns true if no call to the store blocks, so that a caller can run a batch itself
     * @param findChanges is called under a record's monitor after each batch, and returns what to run outside it
     */
    Dispatcher(
            Updater updater,
            ServerClock clock,
            RecordStore.Limits limits,
            Duration requestTimeout,
            boolean callerRuns,
            Function<ActiveRecord, Runnable> findChanges) {
        this.updater = updater;
        this.clock = clock;
        this.findChanges = findChanges;
        this.timeoutMicros = ServerClock.micros(requestTimeout);
        this.maxNames = limits.names();
        this.callerRuns = callerRuns;
        this.freeWorkers = new Semaphore(limits.threads());
    }

    @Nullable
    ActiveRecord find(String key) {
        return active.get(key);
    }

    /** Changes a record's state under its monitor. The record is kept for as long as it is in use. */
    ActiveRecord change(String key, Consumer<ActiveRecord> change) {
        while (true) {
            ActiveRecord record = active.computeIfAbsent(key, ActiveRecord::new);
            synchronized (record) {
                if (!record.removed) {
                    try {
                        change.accept(record);
                    } finally {
                        removeIfUnused(record);
                    }
                    return record;
                }
            }
        }
    }

    <T> CompletableFuture<T> submit(String key, Operation<T> operation) {
        Operation.Queued queued = new Operation.Queued(operation, clock.local() + timeoutMicros);
        try {
            checkLimit(key, operation);
            ActiveRecord record = change(key, target -> {
                if (operation.isUrgent()) {
                    target.operations.addUrgent(queued);
                } else {
                    target.operations.add(queued);
                }
            });
            // A batch that is running starts the next one when it ends.
            if (!record.running) {
                run(() -> runBatch(record), operation.isUrgent());
            }
        } catch (LimitExceededException e) {
            operation.result().completeExceptionally(e);
        }
        return operation.result();
    }

    /** Runs a call that concerns no single record. */
    <T> CompletableFuture<T> call(Supplier<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        long deadline = clock.local() + timeoutMicros;
        run(
                () -> {
                    try {
                        if (closed || clock.local() > deadline) {
                            throw notStarted();
                        }
                        result.complete(call.get());
                    } catch (RuntimeException | Error e) {
                        result.completeExceptionally(explain(e));
                    }
                },
                false);
        return result;
    }

    private void checkLimit(String key, Operation<?> operation) {
        int limit = operation.kind() == Operation.Kind.CLAIM ? maxNames : Math.max(maxNames, MAX_ACTIVE_RECORDS);
        if (!operation.isUrgent() && active.size() >= limit && !active.containsKey(key)) {
            throw new LimitExceededException(
                    "names per client",
                    "This client has reached this store's limit of " + limit
                            + " names per client. Hold fewer locks at once, or use another store.");
        }
    }

    private void run(Runnable task, boolean urgent) {
        if (callerRuns) {
            task.run();
        } else {
            runOnThread(task, urgent);
        }
    }

    private void runOnThread(Runnable task, boolean urgent) {
        if (urgent) {
            ready.addUrgent(task);
        } else {
            ready.add(task);
        }
        if (closed) {
            runReadyTasks();
        } else if (freeWorkers.tryAcquire()) {
            try {
                threads.execute(this::work);
            } catch (OutOfMemoryError e) {
                freeWorkers.release();
                throw e;
            }
        }
    }

    private void work() {
        do {
            try {
                runReadyTasks();
            } finally {
                freeWorkers.release();
            }
        } while (!ready.isEmpty() && freeWorkers.tryAcquire());
    }

    private void runReadyTasks() {
        for (List<Runnable> next = ready.take(1); !next.isEmpty(); next = ready.take(1)) {
            Effects.runSafely(next.get(0));
        }
    }

    private void runBatch(ActiveRecord record) {
        VersionedRecord lastSeen;
        synchronized (record) {
            if (record.running || record.operations.isEmpty()) {
                return;
            }
            record.running = true;
            lastSeen = record.lastSeen;
        }
        List<Operation.Queued> batch = List.of();
        VersionedRecord after = lastSeen;
        try {
            long now = clock.local();
            fail(record, record.operations.takeOverdue(queued -> closed || now > queued.deadline()), this::notStarted);
            batch = record.operations.take(MAX_BATCH);
            if (!batch.isEmpty()) {
                Updater.Outcome outcome = updater.apply(record, lastSeen, batch);
                after = outcome.record();
                record.operations.putBack(batch.subList(outcome.completions().size(), batch.size()));
                outcome.completions().forEach(Effects::runSafely);
            }
        } catch (RuntimeException | Error e) {
            fail(record, batch, () -> explain(e));
        } finally {
            endBatch(record, lastSeen, after);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Another object means that the watch has reported a change meanwhile.
    private void endBatch(ActiveRecord record, VersionedRecord before, VersionedRecord after) {
        Runnable notifications;
        synchronized (record) {
            record.running = false;
            if (record.lastSeen == before || record.lastSeen.version() < after.version()) {
                record.lastSeen = after;
            }
            try {
                notifications = findChanges.apply(record);
            } finally {
                removeIfUnused(record);
            }
        }
        // Even where callers run batches, the next one gets a thread. A caller must not be kept busy by the others.
        if (!record.operations.isEmpty()) {
            runOnThread(() -> runBatch(record), record.operations.hasUrgent());
        }
        notifications.run();
    }

    private void removeIfUnused(ActiveRecord record) {
        if (record.isUnused() && !record.removed) {
            record.removed = true;
            active.remove(record.key);
        }
    }

    private static void fail(ActiveRecord record, List<Operation.Queued> batch, Supplier<Throwable> reason) {
        Throwable failure = batch.isEmpty() ? null : reason.get();
        for (Operation.Queued queued : batch) {
            if (queued.operation().kind() == Operation.Kind.RELEASE) {
                record.track(queued.operation().claimId(), null);
            }
            queued.operation().result().completeExceptionally(failure);
        }
    }

    private StoreUnavailableException notStarted() {
        return new StoreUnavailableException(
                closed ? "The store is closed." : "The store did not answer this client's earlier requests in time.");
    }

    private static Throwable explain(Throwable failure) {
        return failure instanceof BatonException
                ? failure
                : new StoreUnavailableException("The store failed: " + failure, failure);
    }

    /** Fails what has not started, and interrupts the calls that are under way. */
    void close() {
        closed = true;
        threads.shutdownNow();
        runReadyTasks();
    }
}
