package dev.baton.jdbc.internal.connection;

import dev.baton.LimitExceededException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.AsyncLogger;
import dev.baton.support.BatchQueue;
import dev.baton.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;

/**
 * The one thread that talks to the database. Requests that arrive during a transaction share the next one, so batches
 * grow with the load and a lone request waits for nothing. The thread is never interrupted, because that could corrupt an
 * embedded H2 database.
 */
public final class Worker implements AutoCloseable {
    public static final int MAX_BATCH = 500;

    private static final Logger LOG = AsyncLogger.of(Worker.class);
    private static final ThreadFactory THREADS = Threads.daemons("sql");
    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long PAUSE_AFTER_ERROR_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** Carries out operations of one kind together. */
    public interface Handler<O> {
        /** Operations that this does not complete come first in the next batch. If it throws, they all fail. */
        void run(List<O> operations, long deadline);
    }

    private final BatchQueue<Request<?>> requests = new BatchQueue<>(BatchQueue.DEFAULT_LIMIT, Request::subject);
    private final Database database;
    private final Duration requestTimeout;
    private final Thread thread = THREADS.newThread(this::loop);
    private volatile List<BackgroundTask> tasks = List.of();
    private volatile boolean closed;
    private long lastBatch = System.nanoTime();

    public Worker(Database database, Duration requestTimeout) {
        this.database = database;
        this.requestTimeout = requestTimeout;
    }

    public void start() {
        thread.start();
    }

    public void schedule(List<BackgroundTask> tasks) {
        this.tasks = tasks;
        wake();
    }

    /** Adds new work, which may be refused. A call of {@link #wake} must follow. */
    public <O> void add(Handler<O> handler, O operation, Object subject, CompletableFuture<?> result, int cost) {
        add(new Request<>(handler, operation, subject, result, cost, deadlineIn(requestTimeout)));
    }

    /** Adds a renewal or a release, which goes before all new work. A call of {@link #wake} must follow. */
    public <O> void addUrgent(Handler<O> handler, O operation, Object subject, CompletableFuture<?> result) {
        requests.addUrgent(new Request<>(handler, operation, subject, result, 1, deadlineIn(requestTimeout)));
    }

    /** Runs work by itself, after all earlier requests. */
    public <T> CompletableFuture<T> submit(Database.Work<T> work) {
        return submit(requestTimeout, work);
    }

    public <T> CompletableFuture<T> submit(Duration timeout, Database.Work<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Handler<Database.Work<T>> alone = (one, deadline) -> result.complete(database.run(deadline, work));
        add(new Request<>(alone, work, result, result, MAX_BATCH, deadlineIn(timeout)));
        wake();
        return result;
    }

    private void add(Request<?> request) {
        try {
            requests.add(request);
        } catch (LimitExceededException e) {
            request.result().completeExceptionally(e);
        }
    }

    private static long deadlineIn(Duration timeout) {
        return System.nanoTime() + timeout.toNanos();
    }

    /** Makes the thread look at its requests and tasks. */
    public void wake() {
        if (closed) {
            fail(requests.take(Integer.MAX_VALUE), "The store is closed.");
        }
        LockSupport.unpark(thread);
    }

    private void loop() {
        while (!closed) {
            try {
                Thread.interrupted(); // An interrupt from elsewhere would otherwise end every later wait at once.
                runBatch();
                long untilDue = runTasks();
                if (System.nanoTime() - lastBatch >= IDLE_NANOS) {
                    database.whenIdle();
                }
                if (requests.isEmpty() && !closed) {
                    LockSupport.parkNanos(this, Math.min(untilDue, IDLE_NANOS));
                }
            } catch (Throwable e) {
                // The heap may be full. The engine times out the requests that were lost, and sends them again.
                LockSupport.parkNanos(PAUSE_AFTER_ERROR_NANOS);
            }
        }
        database.close();
        wake();
    }

    private void runBatch() {
        if (requests.isEmpty()) {
            return;
        }
        long now = System.nanoTime();
        fail(
                requests.takeOverdue(request -> now - request.deadline() >= 0),
                "The database was too slow for this request to get its turn within the request timeout.");
        int[] room = {MAX_BATCH};
        Map<Object, List<Request<?>>> byHandler = new LinkedHashMap<>();
        for (Request<?> request : requests.take(MAX_BATCH, next -> (room[0] -= next.cost()) >= 0)) {
            byHandler
                    .computeIfAbsent(request.handler(), handler -> new ArrayList<>())
                    .add(request);
        }
        for (List<Request<?>> group : byHandler.values()) {
            requests.putBack(group.get(0).runWith(group));
        }
        lastBatch = System.nanoTime();
        letCallersCatchUp(MAX_BATCH - room[0]);
    }

    /**
     * The callers that a batch has woken often come back at once, and one transaction for all of them costs far less than
     * several. So on a busy machine this gives them the processor first. With a processor to spare, it takes no time.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
    private void letCallersCatchUp(int woken) {
        int waiting = -1;
        while (woken > 2 && waiting < requests.size() && requests.size() < woken) {
            waiting = requests.size();
            Thread.yield();
        }
    }

    /** Returns the nanoseconds until the next task is due. */
    private long runTasks() {
        for (BackgroundTask task : tasks) {
            long now = System.nanoTime();
            // After a failure, requests come first. A task would use up their time with connecting.
            if (task.dueIn(now) <= 0 && !closed && (database.isConnected() || requests.isEmpty())) {
                try {
                    task.run(now, now + requestTimeout.toNanos());
                } catch (RuntimeException e) {
                    LOG.debug("{} failed, and will run again.", task.getClass().getSimpleName(), e);
                }
            }
        }
        long untilDue = Long.MAX_VALUE;
        for (BackgroundTask task : tasks) {
            untilDue = Math.min(untilDue, task.dueIn(System.nanoTime()));
        }
        return untilDue;
    }

    private static void fail(List<Request<?>> failed, String reason) {
        if (!failed.isEmpty()) {
            StoreUnavailableException failure = new StoreUnavailableException(reason);
            failed.forEach(request -> request.result().completeExceptionally(failure));
        }
    }

    @Override
    public void close() {
        closed = true;
        wake();
        awaitEnd(thread);
    }

    /** Waits only briefly. A thread that is stuck on a silent server gives up its connection when that times out. */
    public static void awaitEnd(Thread thread) {
        if (!thread.equals(Thread.currentThread())) {
            try {
                thread.join(1000);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
