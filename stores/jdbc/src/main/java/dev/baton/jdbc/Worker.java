package dev.baton.jdbc;

import dev.baton.StoreUnavailableException;
import dev.baton.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that talks to the database. Operations that arrive while a transaction runs share the next one, so load
 * makes batches grow and a lone operation waits for nothing. It is never interrupted, which could corrupt an embedded H2
 * database.
 */
final class Worker implements AutoCloseable {
    static final int MAX_BATCH = 500;

    private static final Logger log = LoggerFactory.getLogger(Worker.class);
    private static final ThreadFactory THREADS = Threads.daemons("sql");
    private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long CLOSE_MILLIS = 1000;

    /** Something to do from time to time, between requests. */
    interface Duty {
        /** Returns how many nanoseconds remain until it is due. */
        long dueIn(long now);

        /** Does it, having first put off the next time, so that a failure is not repeated at once. */
        void run(long now, long deadline);
    }

    private final Queue<Request<?>> requests = new ConcurrentLinkedQueue<>();
    private final Database database;
    private final Duration requestTimeout;
    private final Thread thread = THREADS.newThread(this::loop);
    private volatile List<Duty> duties = List.of();
    private volatile boolean closed;

    Worker(Database database, Duration requestTimeout) {
        this.database = database;
        this.requestTimeout = requestTimeout;
    }

    void start() {
        thread.start();
    }

    void assign(List<Duty> duties) {
        this.duties = duties;
        wake();
    }

    /** Adds an operation that may share a transaction with others of its batcher. A call of {@link #wake} must follow. */
    <O> void enqueue(Request.Batcher<O> batcher, O operation, CompletableFuture<?> result, int cost) {
        requests.add(new Request<>(batcher, operation, result, cost, System.nanoTime() + requestTimeout.toNanos()));
    }

    /** Runs work by itself, after all earlier requests and before all later ones. */
    <T> CompletableFuture<T> submit(Database.Work<T> work) {
        return submit(requestTimeout, work);
    }

    <T> CompletableFuture<T> submit(Duration timeout, Database.Work<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Request.Batcher<Database.Work<T>> alone = (one, deadline) -> result.complete(database.run(deadline, work));
        requests.add(new Request<>(alone, work, result, MAX_BATCH, System.nanoTime() + timeout.toNanos()));
        wake();
        return result;
    }

    /** Makes the thread look at its requests and duties. */
    void wake() {
        if (closed) {
            failAll();
        }
        LockSupport.unpark(thread);
    }

    private void loop() {
        try (database) {
            long lastRound = System.nanoTime();
            while (!closed) {
                for (List<Request<?>> group : nextRound().values()) {
                    group.get(0).runWith(group);
                    lastRound = System.nanoTime();
                }
                long idle = runDuties();
                if (System.nanoTime() - lastRound >= REST_NANOS) {
                    database.rest();
                }
                if (requests.isEmpty() && !closed) {
                    LockSupport.parkNanos(this, Math.min(idle, REST_NANOS));
                }
            }
        } finally {
            closed = true;
            failAll();
        }
    }

    /** Takes as many requests as fit, by batcher, and fails those whose callers have given up. */
    private Map<Object, List<Request<?>>> nextRound() {
        Map<Object, List<Request<?>>> round = new LinkedHashMap<>();
        long now = System.nanoTime();
        int room = MAX_BATCH;
        for (Request<?> next = requests.peek();
                next != null && next.cost() <= room && requests.remove(next);
                next = requests.peek()) {
            if (now - next.deadline() >= 0) {
                fail(next, "The database did not answer earlier requests in time");
            } else {
                round.computeIfAbsent(next.batcher(), batcher -> new ArrayList<>())
                        .add(next);
                room -= next.cost();
            }
        }
        return round;
    }

    /** Returns the nanoseconds until the next duty is due. */
    private long runDuties() {
        long idle = Long.MAX_VALUE;
        for (Duty duty : duties) {
            long now = System.nanoTime();
            // After a failure, requests come first: a duty would spend their time on connecting.
            if (duty.dueIn(now) <= 0 && !closed && (database.isConnected() || requests.isEmpty())) {
                try {
                    duty.run(now, now + requestTimeout.toNanos());
                } catch (RuntimeException e) {
                    log.debug("{} failed", duty.getClass().getSimpleName(), e);
                }
            }
        }
        for (Duty duty : duties) {
            idle = Math.min(idle, duty.dueIn(System.nanoTime()));
        }
        return idle;
    }

    private void failAll() {
        for (Request<?> request = requests.poll(); request != null; request = requests.poll()) {
            fail(request, "The store is closed");
        }
    }

    private static void fail(Request<?> request, String why) {
        request.result().completeExceptionally(new StoreUnavailableException(why));
    }

    @Override
    public void close() {
        closed = true;
        wake();
        awaitEnd(thread);
    }

    /** Waits only briefly: a thread that is stuck on a silent server returns its connection once that times out. */
    static void awaitEnd(Thread thread) {
        if (!thread.equals(Thread.currentThread())) {
            try {
                thread.join(CLOSE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
