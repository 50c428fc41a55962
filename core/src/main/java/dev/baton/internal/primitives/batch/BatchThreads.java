package dev.baton.internal.primitives.batch;

import dev.baton.support.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The threads that run one client's batches. A name has a thread while it waits for its lock or runs a batch. If more names
 * have calls than there are threads, the names take turns, one batch each.
 */
public final class BatchThreads {
    static final int MAX_THREADS = 256;

    private final Executor pool = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), Threads.daemons("batcher"));
    private final Deque<CallQueue<?, ?>> waiting = new ArrayDeque<>();
    private int busy;

    /** Runs the queue's batches until it is empty. */
    void serve(CallQueue<?, ?> queue) {
        synchronized (this) {
            if (busy == MAX_THREADS) {
                waiting.add(queue);
                return;
            }
            busy++;
        }
        try {
            pool.execute(() -> work(queue));
        } catch (OutOfMemoryError noThread) {
            synchronized (this) {
                busy--;
            }
            queue.abandon(noThread);
        }
    }

    private void work(CallQueue<?, ?> first) {
        CallQueue<?, ?> queue = first;
        while (queue != null) {
            queue = next(queue.runBatch() ? queue : null);
        }
    }

    private synchronized @Nullable CallQueue<?, ?> next(@Nullable CallQueue<?, ?> unfinished) {
        if (unfinished != null) {
            waiting.add(unfinished);
        }
        if (waiting.isEmpty()) {
            busy--;
        }
        return waiting.poll();
    }

    synchronized boolean areAllBusy() {
        return busy == MAX_THREADS;
    }
}
