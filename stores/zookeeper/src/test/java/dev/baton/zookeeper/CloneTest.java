package dev.baton.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreFactory;
import dev.baton.zookeeper.internal.ZooKeeperStore;
import org.apache.curator.framework.CuratorFramework;
import org.junit.jupiter.api.Test;

/** Processes that were cloned from one snapshot have the same client id, and may even have the same session. */
class CloneTest extends OnOneServer {
    private static final String ID = "0123456789abcdef";
    private static final Claim CLAIM = new Claim("x", ID + "-1", 1, 1, "label");

    @Test
    void clonesExcludeEachOtherAndOneThatClosesLeavesTheOthersLease() {
        TestStore first = clone(new ZooKeeperProvider().at(uri));
        assertThat(first.claim(CLAIM)).isInstanceOf(Answer.Granted.class);

        TestStore second = clone(new ZooKeeperProvider().at(uri));
        assertThat(second.claim(CLAIM)).isInstanceOf(Answer.Waiting.class);
        second.release(CLAIM);
        second.close();
        TestStore other = open();

        assertThat(other.claim(other.weighing("x", 1, 1))).isInstanceOf(Answer.Waiting.class);
        assertThat(first.renew(CLAIM)).isInstanceOf(Answer.Granted.class);
    }

    @Test
    void aCloneDoesNotCloseASessionOnWhichAnotherCloneHoldsALock() throws Exception {
        CuratorFramework shared = start(client(SERVER.address()));
        TestStore holder = clone(ZooKeeperStores.of(shared));
        TestStore closing = clone(context -> ZooKeeperStore.open(shared, true, path, context));
        holder.claim(CLAIM);

        closing.close();

        assertThat(queues()).anyMatch(node -> node.contains(CLAIM.id()));
    }

    private TestStore clone(StoreFactory factory) {
        StoreFactory withSameId = context -> factory.open(new StoreContext(
                context.namespace(), ID, context.lease(), context.requestTimeout(), false, context.listener()));
        return closeLater(new TestStore(withSameId, TestStore.LONG));
    }
}
