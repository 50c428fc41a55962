package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.spi.Answer;
import dev.baton.testkit.servers.Topology;
import java.util.List;

/** The contract of independent servers. They never queue a claim, so primitives that need an order are refused. */
public abstract class QuorumStoreContract extends StoreContract implements KilledProcessSuite, NetworkSuite {

    /** Returns the servers that {@link #uri()} leads to. */
    protected abstract Topology servers();

    @Override
    public final Topology topology() {
        return servers();
    }

    @Override
    List<Mutex> mutexes() {
        return List.of(Mutex.LOCK, Mutex.WRITE_LOCK);
    }

    @Override
    public List<Role> roles() {
        return List.of(Role.HOLDER, Role.WRITER, Role.READER, Role.MULTI_HOLDER, Role.LEADER, Role.WAITERS);
    }

    @Check
    void primitivesThatNeedAnOrderAreRefusedAtCreation(Fixture test) {
        assertThatThrownBy(() -> test.a.fairLock(test.name)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> test.a.semaphore(test.name, 3)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> test.a.latch(test.name, 3)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> test.a.cooldown(test.name, Await.SHORT_WAIT))
                .isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> test.a.job(test.name)).isInstanceOf(UnsupportedOperationException.class);
    }

    @Check
    void aClaimThatAsksToQueueIsAnsweredBusy(Fixture test) {
        test.storeA.claimGranted(test.storeA.exclusive(test.name));

        assertThat(join(test.storeB.store.claim(test.storeB.exclusive(test.name), true)))
                .isInstanceOf(Answer.Busy.class);
    }
}
