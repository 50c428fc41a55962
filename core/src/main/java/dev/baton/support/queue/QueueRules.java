package dev.baton.support.queue;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.Store;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the operations of a {@link Store} do to one queue. Each looks at a fixed number of claims, plus those that it
 * grants. The caller makes the step atomic, and reports the result only after it has stored the changes.
 */
public final class QueueRules {
    /** A waiter asks again a little after a claim expires, so that it does not come just too early. */
    private static final Duration RECHECK_MARGIN = Duration.ofMillis(2);

    private QueueRules() {}

    /** Carries out {@link Store#claim}. */
    public static <X extends Exception> Answer claim(ClaimQueue<X> queue, Claim claim, boolean mayWait) throws X {
        if (queue.find(claim.id()) != null) {
            return renew(queue, claim);
        }
        grantWhatFits(queue, null);
        QueuedClaim holder = queue.anyHolder();
        QueuedClaim waiter = queue.firstWaiter();
        QueuedClaim other = holder != null ? holder : waiter;
        if (other != null && other.claim().capacity() != claim.capacity()) {
            return new Answer.Mismatch(other.claim().capacity());
        }
        Answer.Paused pause = queue.pause();
        boolean fits = pause == null && waiter == null && queue.hasRoomFor(claim);
        if (!fits && !mayWait) {
            return pause != null ? pause : new Answer.Busy(Duration.ZERO, labelOf(holder));
        }
        QueuedClaim queued = new QueuedClaim(claim, 0, false, queue.now(), queue.leaseEnd());
        queue.put(queued);
        return answer(queue, fits ? grant(queue, queued) : queued);
    }

    /** Carries out {@link Store#renew} for one claim. */
    public static <X extends Exception> Answer renew(ClaimQueue<X> queue, Claim claim) throws X {
        QueuedClaim old = queue.find(claim.id());
        if (old != null && !old.revoked()) {
            int weight = Math.min(old.claim().weight(), claim.weight());
            Claim current =
                    new Claim(claim.name(), claim.id(), weight, old.claim().capacity(), claim.label());
            queue.put(new QueuedClaim(current, old.grant(), false, old.since(), queue.leaseEnd()));
        }
        grantWhatFits(queue, claim.id());
        QueuedClaim renewed = old == null ? null : queue.find(claim.id());
        return renewed == null ? new Answer.Gone() : answer(queue, renewed);
    }

    /** Carries out {@link Store#release}, and tells whether the claim was there. */
    public static <X extends Exception> boolean release(ClaimQueue<X> queue, String claimId) throws X {
        QueuedClaim claim = queue.find(claimId);
        if (claim != null) {
            queue.remove(claim);
        }
        grantWhatFits(queue, null);
        return claim != null;
    }

    /** Carries out {@link Store#revoke}. */
    public static <X extends Exception> boolean revoke(ClaimQueue<X> queue, String claimId) throws X {
        QueuedClaim claim = queue.find(claimId);
        if (claim == null || !claim.isGranted()) {
            return false;
        }
        QueuedClaim revoked = new QueuedClaim(claim.claim(), claim.grant(), true, claim.since(), claim.expiresAt());
        queue.put(revoked);
        queue.announce(revoked);
        return true;
    }

    /**
     * Grants waiters in order of arrival until one does not fit, and announces them.
     *
     * @param answered the id of a claim that needs no announcement, because its client gets an answer; or null
     */
    public static <X extends Exception> void grantWhatFits(ClaimQueue<X> queue, @Nullable String answered) throws X {
        QueuedClaim next = queue.pause() == null ? queue.firstWaiter() : null;
        while (next != null && queue.hasRoomFor(next.claim())) {
            QueuedClaim granted = grant(queue, next);
            if (!granted.id().equals(answered)) {
                queue.announce(granted);
            }
            next = queue.firstWaiter();
        }
    }

    /** A grant does not extend the lease, because the claim's client may be dead. */
    private static <X extends Exception> QueuedClaim grant(ClaimQueue<X> queue, QueuedClaim waiter) throws X {
        QueuedClaim holder =
                new QueuedClaim(waiter.claim(), queue.grantNumber(waiter), false, queue.now(), waiter.expiresAt());
        queue.put(holder);
        return holder;
    }

    private static <X extends Exception> Answer answer(ClaimQueue<X> queue, QueuedClaim claim) throws X {
        if (claim.revoked()) {
            return new Answer.Revoked();
        }
        if (claim.isGranted()) {
            return new Answer.Granted(claim.grant(), queue.lease(), queue.countWaiters());
        }
        Answer.Paused pause = queue.pause();
        return pause != null
                ? pause
                : new Answer.Waiting(queue.lease(), recheck(queue, claim), queue.term(), labelOf(queue.anyHolder()));
    }

    /** Nobody is told when a claim expires, so a waiter asks again when one at the front of the queue may have. */
    private static <X extends Exception> Duration recheck(ClaimQueue<X> queue, QueuedClaim waiter) throws X {
        QueuedClaim first = queue.firstWaiter();
        boolean isFirst = first == null || first.id().equals(waiter.id());
        long expiry = Math.min(queue.firstHolderExpiry(), first == null ? waiter.expiresAt() : first.expiresAt());
        Duration untilExpiry = Duration.of(expiry - queue.now(), ChronoUnit.MICROS);
        Duration atLatest = isFirst ? queue.recheckOfFirstWaiter() : queue.lease();
        return (untilExpiry.compareTo(atLatest) < 0 ? untilExpiry : atLatest).plus(RECHECK_MARGIN);
    }

    private static @Nullable String labelOf(@Nullable QueuedClaim holder) {
        return holder == null ? null : holder.claim().label();
    }
}
