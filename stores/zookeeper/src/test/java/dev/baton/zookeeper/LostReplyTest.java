package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.eventually;
import static dev.baton.zookeeper.TestStore.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.StoreUnavailableException;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.testkit.Direction;
import dev.baton.testkit.FaultProxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The session survives each of these faults, so nothing but the store itself can remove what they leave. */
class LostReplyTest extends OnOneServer {
    private final FaultProxy proxy = proxy();
    private final TestStore client = closeLater(new TestStore("zookeeper://" + address(proxy) + path));

    @Test
    void aClaimWhoseCreationWentUnansweredIsWithdrawnAndBlocksNobody() throws Exception {
        Claim first = client.exclusive("x");
        Claim second = client.exclusive("x");
        claimWithoutReply(client, first);
        eventually(() -> get(client.store.time()));

        assertThat(client.renew(first)).isInstanceOf(Answer.Gone.class);
        assertThat(client.claim(second)).isInstanceOf(Answer.Granted.class);

        client.release(second);
        eventually(() -> assertThat(queues()).isEmpty());
    }

    @Test
    void oneReleaseRemovesAClaimWhoseCreationWentUnanswered() throws Exception {
        Claim claim = client.exclusive("x");
        claimWithoutReply(client, claim);

        client.store.release(claim);

        eventually(() -> assertThat(queues()).isEmpty());
    }

    @Test
    void anUnansweredClaimThatIsNeverMentionedAgainExpires() throws Exception {
        TestStore brief =
                closeLater(new TestStore(ZooKeeperStores.of(start(client(address(proxy)))), Duration.ofSeconds(5)));

        claimWithoutReply(brief, brief.exclusive("x"));

        eventually(() -> assertThat(queues()).isEmpty());
    }

    @Test
    void aClaimThatNeverArrivedIsGone() throws Exception {
        Claim claim = client.exclusive("x");
        proxy.stall(Direction.REQUESTS);
        CompletableFuture<Answer> answer = client.store.claim(claim, true);
        eventually(() -> assertThat(proxy.heldBytes(Direction.REQUESTS)).isGreaterThan(100));
        proxy.cut();
        proxy.heal();
        assertThatThrownBy(() -> get(answer)).hasCauseInstanceOf(StoreUnavailableException.class);

        eventually(() -> assertThat(client.renew(claim)).isInstanceOf(Answer.Gone.class));
        assertThat(queues()).isEmpty();
    }

    @Test
    void aFailedReleaseIsPursuedWithoutTheEngine() {
        Claim claim = client.exclusive("x");
        client.claim(claim);
        proxy.refuse();
        assertThatThrownBy(() -> client.release(claim)).hasCauseInstanceOf(StoreUnavailableException.class);

        proxy.heal();

        eventually(() -> assertThat(queues()).isEmpty());
    }

    private void claimWithoutReply(TestStore client, Claim claim) {
        proxy.swallowReplies();
        CompletableFuture<Answer> answer = client.store.claim(claim, true);
        eventually(() -> assertThat(queues()).anyMatch(node -> node.contains(claim.id())));
        proxy.heal();
        assertThatThrownBy(() -> get(answer)).hasCauseInstanceOf(StoreUnavailableException.class);
    }
}
