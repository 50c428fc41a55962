package dev.baton.internal.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Keeps a caller awake for the answer of a store so near that parking and waking it would take about as long. Each time
 * that is in vain, twice as many calls park at once, so a distant store or a busy lock costs next to no spinning.
 */
final class SpinWait {
    private static final long LIMIT = TimeUnit.MICROSECONDS.toNanos(200);
    private static final int MOST_SKIPS = 1024;
    /** At most one thread of the JVM spins. */
    private static final AtomicBoolean TAKEN = new AtomicBoolean();

    // Threads may lose each other's updates of these, which only moves the next try.
    private int penalty;
    private int skips;

    /** Returns when the future is done, or soon anyway. */
    void briefly(CompletableFuture<?> future) {
        if (skips > 0) {
            skips--;
        } else if (TAKEN.compareAndSet(false, true)) {
            boolean inTime = yieldUntil(future);
            TAKEN.set(false);
            penalty = inTime ? 0 : Math.min(MOST_SKIPS, 2 * penalty + 1);
            skips = penalty;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // The store's I/O thread may be waiting for this very core.
    private static boolean yieldUntil(CompletableFuture<?> future) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < LIMIT) {
            if (future.isDone()) {
                return true;
            }
            Thread.yield();
        }
        return false;
    }
}
