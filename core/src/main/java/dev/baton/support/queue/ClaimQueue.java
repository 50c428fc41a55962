package dev.baton.support.queue;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One name's claims during one atomic step, as {@link QueueRules} reads and changes them. The holders come first, and
 * then the waiters in order of arrival. No method needs the whole queue, so a store can load just what is asked for.
 *
 * <p>Every method sees the changes made earlier in the step. No method returns or counts an {@linkplain
 * QueuedClaim#isExpiredAt expired} claim. The store deletes those when it meets them.
 *
 * @param <X> what a read may throw
 */
public interface ClaimQueue<X extends Exception> {

    /** Returns the time of this step by the store's clock, in microseconds since the epoch. */
    long now();

    /** Returns the lease of the client that takes this step. */
    Duration lease();

    /** Returns when a lease that starts in this step ends. */
    default long leaseEnd() {
        return now() + lease().toNanos() / 1000;
    }

    /** Returns the {@linkplain Answer.Waiting#term term} of the store. */
    String term();

    /** Returns what to answer while the store may not grant anything, or null if it may. */
    default Answer.@Nullable Paused pause() {
        return null;
    }

    /** Returns how soon the first waiter should ask again in any case, because a notification can be lost. */
    default Duration recheckOfFirstWaiter() {
        return Duration.ofSeconds(2);
    }

    /** Returns the claim with this id, or null. */
    @Nullable
    QueuedClaim find(String claimId) throws X;

    /** Returns any one of the holders, or null if there is none. */
    @Nullable
    QueuedClaim anyHolder() throws X;

    /** Returns the waiter that arrived first, or null if there is none. */
    @Nullable
    QueuedClaim firstWaiter() throws X;

    /** Tells whether the weights of all holders and of this claim together are within its capacity. */
    boolean hasRoomFor(Claim claim) throws X;

    /** Returns the earliest time at which a holder's expiry may let a waiter in, or {@code Long.MAX_VALUE}. */
    long firstHolderExpiry() throws X;

    /** Returns how many claims wait. The count may be capped, or be {@link Answer#UNKNOWN}. */
    int countWaiters() throws X;

    /** Returns the number for a grant to this claim, which has been {@linkplain #put put} as a waiter. It is not 0. */
    long grantNumber(QueuedClaim waiter) throws X;

    /** Replaces the claim with the same id, which keeps its place, or else adds the claim at the back. */
    void put(QueuedClaim claim) throws X;

    /** Removes a claim that is in the queue. */
    void remove(QueuedClaim claim) throws X;

    /** Arranges that the claim's client hears, after the step, that the claim was granted or revoked. */
    void announce(QueuedClaim claim) throws X;
}
