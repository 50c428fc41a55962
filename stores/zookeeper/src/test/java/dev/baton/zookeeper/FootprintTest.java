package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.eventually;
import static dev.baton.zookeeper.TestStore.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.testkit.FaultProxy;
import dev.baton.zookeeper.internal.format.QueueData;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the store keeps on the server, and that it keeps no more. */
class FootprintTest extends OnOneServer {

    @Test
    void anUncontendedLockAndUnlockAreOneWriteEachAndLeaveNothingOnReturn() throws Exception {
        TestStore client = open();
        String lease = inUse().get(0);
        int before = observer().checkExists().forPath(lease).getVersion();
        Claim claim = client.exclusive("never seen");

        long grant = ((Answer.Granted) client.claim(claim)).grant();
        assertThat(observer().checkExists().forPath(layout.queue("never seen")).getCzxid())
                .isEqualTo(grant);
        client.release(claim);

        assertThat(observer().checkExists().forPath(layout.queue("never seen"))).isNull();
        assertThat(observer().checkExists().forPath(lease).getVersion()).isEqualTo(before + 2);
    }

    @Test
    void contendedNamesLeaveNoZnodeAndNoWatch() throws Exception {
        TestStore first = open();
        TestStore second = open();
        List<Claim> held =
                IntStream.range(0, 200).mapToObj(i -> first.exclusive("n" + i)).toList();
        List<Claim> waiting =
                held.stream().map(claim -> second.exclusive(claim.name())).toList();
        first.claimAll(held);
        second.claimAll(waiting);
        eventually(() -> assertThat(watched(layout.queues())).hasSize(200));

        waiting.stream().map(second.store::release).toList().forEach(TestStore::get);
        eventually(() -> assertThat(watched(layout.queues())).isEmpty());
        held.stream().map(first.store::release).toList().forEach(TestStore::get);
        eventually(() -> assertThat(queues()).isEmpty());

        Claim early = first.exclusive("x");
        Claim late = second.exclusive("x");
        first.claim(early);
        second.claim(late);
        first.release(early);
        second.release(late);
        eventually(() -> assertThat(queues()).isEmpty());
    }

    @Test
    void aDirectoryThatADeadClientLeftDoesNotImposeItsCapacityOnACrowd() throws Exception {
        List<TestStore> crowd = List.of(open(), open(), open());
        observer().create().forPath(layout.queue("x"), new QueueData(3, "x").bytes());

        List<CompletableFuture<Answer>> answers = IntStream.range(0, 30)
                .mapToObj(i -> crowd.get(i % 3))
                .map(client -> client.store.claim(client.weighing("x", 1, 5), true))
                .toList();

        assertThat(answers.stream().map(TestStore::get))
                .hasOnlyElementsOfTypes(Answer.Granted.class, Answer.Waiting.class)
                .filteredOn(Answer.Granted.class::isInstance)
                .hasSize(5);
    }

    @Test
    void grantsAndRenewalsCountTheClaimsThatWaitBehind() {
        TestStore holder = open();
        TestStore next = open();
        TestStore others = open();
        Claim held = holder.exclusive("x");
        Claim waiting = next.exclusive("x");
        assertThat(((Answer.Granted) holder.claim(held)).waiting()).isZero();
        next.claim(waiting);
        others.claim(others.exclusive("x"));
        others.claim(others.shared("x"));

        assertThat(((Answer.Granted) holder.renew(held)).waiting()).isEqualTo(3);
        holder.release(held);

        eventually(() -> assertThat(next.notices).containsKey(waiting.id()));
        assertThat(((Answer.Granted) next.renew(waiting)).waiting()).isEqualTo(2);
    }

    @Test
    void aWaiterWatchesOnlyTheNearestClaimsThatBlockIt() {
        TestStore others = open();
        TestStore last = open();
        List<Claim> writers =
                Stream.generate(() -> others.exclusive("x")).limit(6).toList();
        writers.forEach(others::claim);
        others.claim(others.shared("x"));

        last.claim(last.shared("x"));

        eventually(() -> assertThat(watched(layout.queues()))
                .hasSize(2)
                .allMatch(node -> node.contains(writers.get(4).id() + "_")
                        || node.contains(writers.get(5).id() + "_")));
    }

    @Test
    void closingRemovesTheLeaseTheWatchesAndTheConnection() throws Exception {
        FaultProxy proxy = proxy();
        TestStore owning = new TestStore("zookeeper://" + address(proxy) + path);
        TestStore borrowing = new TestStore(ZooKeeperStores.of(start(client(SERVER.address()))), TestStore.LONG);
        borrowing.store.cells().orElseThrow().watch("k", () -> {});
        eventually(() -> assertThat(watched(layout.cells())).hasSize(1));

        owning.close();
        borrowing.close();

        eventually(() -> {
            assertThat(inUse()).isEmpty();
            assertThat(watched(path)).isEmpty();
            assertThat(proxy.openConnections()).isZero();
        });
    }

    @Test
    void expiredCellsAreDeletedAndOthersKept() {
        Cells cells = closeLater(new TestStore(uri, Duration.ofSeconds(4)))
                .store
                .cells()
                .orElseThrow();
        get(cells.compareAndSet("kept", null, "v", null));
        for (int i = 0; i < 40; i++) {
            get(cells.compareAndSet("brief" + i, null, "v", Duration.ofMillis(1)));
        }

        eventually(() -> assertThat(inUse())
                .filteredOn(node -> node.startsWith(layout.cells()))
                .containsExactly(layout.cell("kept")));
    }

    /** Returns the paths below this one that the server watches for some session. */
    private static List<String> watched(String parent) {
        String watches = SERVER.ask("wchc");
        assertThat(watches).as("the server's answer").isNotEmpty();
        return watches.lines()
                .map(String::strip)
                .filter(line -> line.startsWith(parent))
                .toList();
    }
}
