package dev.baton.internal.engine;

import dev.baton.StoreException;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Moment;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import java.util.concurrent.CompletableFuture;

/**
 * One claim or renewal on its way to the store.
 *
 * @param asked no later than the call to the store
 * @param settled completes when the lease has taken in the answer or the failure
 */
record StoreRequest(ClaimState lease, long number, Claim claim, Moment asked, CompletableFuture<Void> settled) {

    boolean isClaim() {
        return number == 1;
    }

    void listen(CompletableFuture<Answer> reply) {
        LocalQueue line = lease.line;
        reply.whenComplete((answer, error) -> {
            if (error == null) {
                line.step(() -> lease.answered(this, answer));
                if (!(answer instanceof Answer.Paused)) {
                    line.engine.events.storeAnswered();
                }
            } else {
                StoreException failure = Futures.storeFailure(error);
                line.step(() -> lease.failed(this, failure));
                line.engine.events.storeFailed(failure);
            }
            settled.complete(null);
        });
    }
}
