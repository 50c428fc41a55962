package dev.baton.kubernetes;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Spaces requests out to a fixed rate, with bursts of two seconds' worth, and stops them when the server asks for it. */
final class RateLimiter {
    private static final long BURST_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final long nanosPerRequest;
    private final LongSupplier nanoTime;
    private long nextSlot;

    RateLimiter(int requestsPerSecond, LongSupplier nanoTime) {
        this.nanosPerRequest = TimeUnit.SECONDS.toNanos(1) / requestsPerSecond;
        this.nanoTime = nanoTime;
        this.nextSlot = nanoTime.getAsLong() - BURST_NANOS;
    }

    /** Books a request, and returns how many nanoseconds it must wait. */
    synchronized long reserve() {
        long now = nanoTime.getAsLong();
        long wait = Math.max(nextSlot - now, -BURST_NANOS);
        nextSlot = now + wait + nanosPerRequest;
        return Math.max(0, wait);
    }

    /** Lets no new request start for this long. */
    synchronized void pause(Duration duration) {
        long now = nanoTime.getAsLong();
        nextSlot = now + Math.max(nextSlot - now, duration.toNanos());
    }
}
