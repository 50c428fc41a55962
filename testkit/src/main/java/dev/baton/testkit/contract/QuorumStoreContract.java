package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.spi.Answer;
import dev.baton.testkit.servers.Topology;
import java.util.List;

/** The contract of independent servers, which never queue a claim and must refuse whatever needs one order of events. */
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
    void primitivesThatNeedAnOrderAreRefusedAtCreation(Fixture s) {
        assertThatThrownBy(() -> s.a.fairLock(s.name)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> s.a.semaphore(s.name, 3)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> s.a.latch(s.name, 3)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> s.a.cooldown(s.name, Await.MOMENT)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> s.a.job(s.name)).isInstanceOf(UnsupportedOperationException.class);
    }

    @Check
    void aClaimThatAsksToQueueIsAnsweredBusy(Fixture s) {
        s.x.take(s.x.exclusive(s.name));

        assertThat(join(s.y.store.claim(s.y.exclusive(s.name), true))).isInstanceOf(Answer.Busy.class);
    }
}
