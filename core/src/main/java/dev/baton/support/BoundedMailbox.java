package dev.baton.support;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs tasks in order on a thread of its own, so that a task that blocks delays nobody but the tasks behind it. When
 * the queue is full, new tasks are dropped and counted. The thread exists only while there is work.
 */
public final class BoundedMailbox {
    private final AtomicLong dropped = new AtomicLong();
    private final ThreadPoolExecutor thread;

    /** Creates a mailbox whose thread is named after {@code role}. */
    public BoundedMailbox(String role, int capacity) {
        thread = new ThreadPoolExecutor(
                1,
                1,
                1,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(capacity),
                Threads.daemons(role),
                (task, full) -> dropped.incrementAndGet());
        thread.allowCoreThreadTimeOut(true);
    }

    /** Queues a task. This never blocks and never throws. */
    public void post(Runnable task) {
        try {
            thread.execute(task);
        } catch (OutOfMemoryError noMemoryOrThread) {
            dropped.incrementAndGet();
        }
    }

    /** Returns how many tasks were dropped since the last call. */
    public long takeDropped() {
        return dropped.getAndSet(0);
    }

    /** Waits for the tasks that are queued now, but for no longer than {@code limit}. */
    public void flush(Duration limit) {
        if (thread.getPoolSize() > 0) {
            CountDownLatch reached = new CountDownLatch(1);
            post(reached::countDown);
            try {
                boolean unused = reached.await(limit.toNanos(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
