package dev.baton.support.queue;

import dev.baton.spi.Claim;
import dev.baton.spi.StoredClaim;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * A claim in its queue. Times are microseconds since the epoch, by the store's clock.
 *
 * @param grant its grant number, or 0 while it waits
 * @param since when it was granted, or else when it was queued
 */
public record QueuedClaim(Claim claim, long grant, boolean revoked, long since, long expiresAt) {

    /** Returns the claim's id. */
    public String id() {
        return claim.id();
    }

    /** Tells whether the claim is a holder, and not a waiter. */
    public boolean isGranted() {
        return grant != 0;
    }

    /** A claim expires strictly after its time, so that a clock with coarse ticks never cuts a lease short. */
    public boolean isExpiredAt(long time) {
        return time > expiresAt;
    }

    /** Returns the claim as an inspection at this time reports it. */
    public StoredClaim inspectAt(long time) {
        return new StoredClaim(
                claim, grant, revoked, instant(since), instant(time), Duration.of(expiresAt - time, ChronoUnit.MICROS));
    }

    /** Converts microseconds since the epoch. */
    public static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
