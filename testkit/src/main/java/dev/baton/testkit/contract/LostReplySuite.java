package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import java.util.concurrent.CompletableFuture;

/** An operation whose reply is lost counts once. */
interface LostReplySuite {

    @Check
    default void anAcquireAndAReleaseWhoseRepliesAreLostCountOnce(Fixture s) throws InterruptedException {
        LossyStore lossy = new LossyStore(s.store);
        Baton client = s.connect(s.builder().store(lossy));

        lossy.loseNextReplyTo("claim", () -> {});
        Hold hold = Mutex.LOCK.acquire(client, s.name);
        assertThat(hold.isValid()).isTrue();
        s.awaitWaiters(s.name, 0);
        CompletableFuture<Hold> next = Mutex.LOCK.acquireAsync(s.b, s.name);
        lossy.loseNextReplyTo("release", () -> join(next));
        hold.close();

        lossy.assertReplyWasLost();
        try (Hold successor = join(next)) {
            Mutex.LOCK.assertBusy(client, s.name);
            assertThat(successor.isValid()).isTrue();
        }
        s.awaitFree(s.name);
    }
}
