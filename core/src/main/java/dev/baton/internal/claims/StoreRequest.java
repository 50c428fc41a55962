package dev.baton.internal.claims;

import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Moment;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.support.Effects;
import java.util.concurrent.CompletableFuture;

/**
 * One claim or renewal on its way to the store.
 *
 * @param number counts the requests about one claim, from 1
 * @param sentAt is no later than the call to the store
 * @param settled completes when the claim has processed the answer or the failure
 */
record StoreRequest(ClaimState state, long number, Claim claim, Moment sentAt, CompletableFuture<Void> settled) {
    boolean isFirst() {
        return number == 1;
    }

    void awaitReply(CompletableFuture<Answer> reply) {
        reply.whenComplete((answer, error) -> {
            Effects.runSafely(() -> state.queue.step(() -> {
                if (error == null) {
                    state.answered(this, answer);
                } else {
                    state.failed(this, Futures.unwrap(error));
                }
            }));
            settled.complete(null);
        });
    }
}
