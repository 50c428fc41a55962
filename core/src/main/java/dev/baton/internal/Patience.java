package dev.baton.internal;

import dev.baton.LockTimeoutException;
import dev.baton.StoreException;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The time limits of one call. When its wait is over, the store gets one last chance to say whether the lock is busy;
 * when that is over too, the store counts as unavailable.
 */
record Patience(Moment start, long waitNanos, long lastChanceNanos, boolean interruptible) {
    private static final long SHORT_GRACE = TimeUnit.MILLISECONDS.toNanos(100);

    static Patience of(Engine engine, Duration wait, boolean interruptible) {
        long timeout = engine.settings.requestTimeout().toNanos();
        // A little under the request timeout, so that the call has returned by then and not just given up.
        return new Patience(
                engine.scheduler.now(), Durations.cap(wait).toNanos(), timeout - timeout / 20, interruptible);
    }

    boolean isEndless() {
        return waitNanos == Durations.FOREVER.toNanos();
    }

    long waitLeft(Moment now) {
        return waitNanos - now.since(start);
    }

    /** Returns whether the future completed within the time. */
    boolean await(CompletableFuture<?> future, long nanos) throws InterruptedException {
        return interruptible ? Futures.await(future, nanos) : Futures.awaitQuietly(future, nanos);
    }

    /**
     * Returns how long a call that has failed waits to see its claims withdrawn, so that nobody then finds them in the
     * way. An interrupt must stay prompt, and a store that is unavailable is not waited for.
     */
    long graceAfter(Throwable failure, Moment now) {
        if (failure instanceof StoreException) {
            return 0;
        }
        return Math.min(lastChanceLeft(now), failure instanceof LockTimeoutException ? Long.MAX_VALUE : SHORT_GRACE);
    }

    long lastChanceLeft(Moment now) {
        return waitLeft(now) + lastChanceNanos;
    }
}
