package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.sql.Key;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.support.queue.QueueRules;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One step on one claim. Any number of operations can share a transaction. */
public final class Operation<T> {

    private interface Step<T> {
        T apply(SqlQueue queue) throws SQLException;
    }

    public final String claimId;
    public final CompletableFuture<T> result = new CompletableFuture<>();
    final Key key;
    final int bucket;
    /** The claim to add, if this operation adds one. */
    final @Nullable Claim newClaim;

    final boolean isRelease;
    /** How often this operation was put off because another transaction had its bucket. */
    int skipped;
    /** Whether the queue had other claims. */
    boolean metOthers;

    private final Step<T> step;

    private Operation(Key key, String claimId, @Nullable Claim newClaim, boolean isRelease, Step<T> step) {
        this.key = key;
        this.bucket = key.bucket();
        this.claimId = claimId;
        this.newClaim = newClaim;
        this.isRelease = isRelease;
        this.step = step;
    }

    public static Operation<Answer> claim(Key key, Claim claim, boolean mayWait) {
        return new Operation<>(key, claim.id(), claim, false, queue -> QueueRules.claim(queue, claim, mayWait));
    }

    public static Operation<Answer> renew(Key key, Claim claim) {
        return new Operation<>(key, claim.id(), null, false, queue -> {
            Answer answer = QueueRules.renew(queue, claim);
            if (answer instanceof Answer.Revoked) {
                queue.clearNews(claim.id());
            }
            return answer;
        });
    }

    public static Operation<Boolean> release(Key key, String claimId) {
        return new Operation<>(key, claimId, null, true, queue -> QueueRules.release(queue, claimId));
    }

    public static Operation<Boolean> revoke(Key key, String claimId) {
        return new Operation<>(key, claimId, null, false, queue -> QueueRules.revoke(queue, claimId));
    }

    /** Loads a claim, which deletes it if it has expired, and grants what then fits. */
    public static Operation<Boolean> sweep(Key key, String claimId) {
        return new Operation<>(key, claimId, null, false, queue -> {
            QueueRules.grantWhatFits(queue, null);
            return true;
        });
    }

    /** Takes the step, and returns what reports its outcome once the transaction has committed. */
    Runnable apply(SqlQueue queue, GrantPoller poller) throws SQLException {
        T outcome = step.apply(queue);
        metOthers = queue.countLoaded() > 1;
        ClaimRow waiter = outcome instanceof Answer.Waiting ? queue.row(claimId) : null;
        return () -> {
            if (waiter != null) {
                poller.expect(waiter, () -> queue.positionOf(waiter));
            } else if (isRelease || outcome instanceof Answer) {
                poller.forget(claimId, outcome instanceof Answer.Granted);
            }
            result.complete(outcome);
        };
    }

    /** Reports the outcome of a claim or a release that took a shortcut. */
    @SuppressWarnings("unchecked") // The caller knows which of the two this is.
    void completeWith(Object outcome, GrantPoller poller) {
        poller.forget(claimId, !isRelease);
        result.complete((T) outcome);
    }
}
