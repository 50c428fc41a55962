package dev.baton.internal.engine;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Keeps a caller awake for the answer of a store that is so near that parking and waking would take about as long. Each
 * time that this is in vain, twice as many calls park at once, so a distant store or a busy lock costs almost no spinning.
 */
final class SpinWait {
    private static final long LIMIT = TimeUnit.MICROSECONDS.toNanos(200);
    private static final int MAX_SKIPS = 1024;

    /** At most one thread of the JVM spins. */
    private static final AtomicBoolean SPINNING = new AtomicBoolean();

    // Threads may lose each other's updates of these, which only moves the next try.
    private int penalty;
    private int skips;

    /** Returns when the condition is true, or soon anyway. */
    void until(BooleanSupplier condition) {
        if (skips > 0) {
            skips--;
        } else if (SPINNING.compareAndSet(false, true)) {
            boolean inTime = yieldUntil(condition);
            SPINNING.set(false);
            penalty = inTime ? 0 : Math.min(MAX_SKIPS, 2 * penalty + 1);
            skips = penalty;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // The store's I/O thread may be waiting for this very core.
    private static boolean yieldUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < LIMIT) {
            if (condition.getAsBoolean()) {
                return true;
            }
            Thread.yield();
        }
        return false;
    }
}
