package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import java.util.concurrent.CompletableFuture;

/** An operation whose reply is lost takes effect only once. */
interface LostReplySuite {

    @Check
    default void anAcquireAndAReleaseWhoseRepliesAreLostCountOnce(Fixture test) throws InterruptedException {
        LossyStore lossy = new LossyStore(test.store);
        Baton client = test.connect(test.builder().store(lossy));

        lossy.loseNextReplyTo("claim", () -> {});
        Hold hold = Mutex.LOCK.acquire(client, test.name);
        assertThat(hold.isValid()).isTrue();
        test.awaitWaiters(test.name, 0);
        CompletableFuture<Hold> next = Mutex.LOCK.acquireAsync(test.b, test.name);
        lossy.loseNextReplyTo("release", () -> join(next));
        hold.close();

        lossy.assertReplyWasLost();
        try (Hold successor = join(next)) {
            Mutex.LOCK.assertBusy(client, test.name);
            assertThat(successor.isValid()).isTrue();
        }
        test.awaitFree(test.name);
    }
}
