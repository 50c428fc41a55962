package dev.baton.internal.runtime;

import dev.baton.support.Effects;
import dev.baton.support.PeriodicTask;
import dev.baton.support.Threads;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs tasks that may block. A few threads serve any number of short tasks. When tasks wait and none has finished for a
 * while, the pool adds threads, so no number of blocked tasks can stop the others.
 */
final class WorkerPool {
    private static final int USUAL_THREADS = 8;
    private static final long CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(10);

    private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            USUAL_THREADS, Integer.MAX_VALUE, 10, TimeUnit.SECONDS, queue, Threads.daemons("worker"));
    private final PeriodicTask watchdog;
    private volatile boolean closed;

    // Only the timer thread uses these.
    private long completedAtLastCheck;
    private int checksWithoutProgress;

    WorkerPool(PeriodicTask.Timer timer) {
        LowMemory.prepare();
        pool.allowCoreThreadTimeOut(true);
        watchdog = new PeriodicTask(timer, () -> !queue.isEmpty(), () -> CHECK_INTERVAL, this::growIfStuck);
    }

    /** Never loses the task, because a caller may be waiting for it. If the heap is full, this waits for memory. */
    void execute(Runnable task) {
        boolean queued = false;
        while (true) {
            try {
                queued = queued || queue.add(() -> Effects.runSafely(task));
                watchdog.start();
                break;
            } catch (OutOfMemoryError e) {
                LowMemory.pause();
            }
        }
        try {
            if (closed) {
                grow(1); // The watchdog has stopped with the timer.
            }
            pool.prestartCoreThread();
        } catch (OutOfMemoryError noThread) {
            // The watchdog tries again.
        }
    }

    private void growIfStuck() {
        long completed = pool.getCompletedTaskCount();
        boolean stuck = completed == completedAtLastCheck && !queue.isEmpty();
        completedAtLastCheck = completed;
        checksWithoutProgress = stuck ? checksWithoutProgress + 1 : 0;
        if (stuck) {
            grow(checksWithoutProgress);
            pool.prestartCoreThread();
        } else if (pool.getCorePoolSize() != USUAL_THREADS) {
            pool.setCorePoolSize(USUAL_THREADS);
        }
    }

    private void grow(int threads) {
        pool.setCorePoolSize(Math.max(USUAL_THREADS, pool.getActiveCount() + threads));
    }

    /** Lets idle threads end now. The pool still accepts tasks, since callers may be owed a result after a close. */
    void close() {
        closed = true;
        pool.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
    }
}
