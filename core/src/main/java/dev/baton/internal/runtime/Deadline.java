package dev.baton.internal.runtime;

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
public record Deadline(Moment start, long waitNanos, long lastChanceNanos, boolean interruptible) {
    private static final long SHORT_GRACE = TimeUnit.MILLISECONDS.toNanos(100);

    public static Deadline of(Moment now, Settings settings, Duration wait, boolean interruptible) {
        long timeout = settings.requestTimeout().toNanos();
        // The last chance is a little shorter than the request timeout, so that the call has returned by then.
        return new Deadline(now, Durations.cap(wait).toNanos(), timeout - timeout / 20, interruptible);
    }

    /**
     * Returns the limits of an attempt within this call that does not wait for the lock.
     *
     * @param extraTimeouts by how many request timeouts the attempt may outlast the call
     */
    public Deadline withoutWait(Moment now, int extraTimeouts) {
        long left = lastChanceLeft(now) + extraTimeouts * lastChanceNanos;
        return new Deadline(now, 0, Math.min(lastChanceNanos, left), interruptible);
    }

    public boolean isEndless() {
        return waitNanos == Durations.FOREVER.toNanos();
    }

    public long waitLeft(Moment now) {
        return waitNanos - now.since(start);
    }

    /** Returns whether the future completed within the time. */
    public boolean await(CompletableFuture<?> future, long nanos) throws InterruptedException {
        return interruptible ? Futures.await(future, nanos) : Futures.awaitUninterruptibly(future, nanos);
    }

    /**
     * Returns how long a call that has failed waits to see its claims withdrawn, so that nobody then finds them in the
     * way. An interrupt must stay prompt, and a store that is unavailable is not waited for.
     */
    public long graceAfter(Throwable failure, Moment now) {
        if (failure instanceof StoreException) {
            return 0;
        }
        return Math.min(lastChanceLeft(now), failure instanceof LockTimeoutException ? Long.MAX_VALUE : SHORT_GRACE);
    }

    public long lastChanceLeft(Moment now) {
        return waitLeft(now) + lastChanceNanos;
    }
}
