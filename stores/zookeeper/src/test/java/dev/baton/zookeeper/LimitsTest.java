package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.LimitExceededException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.zookeeper.internal.client.Znodes;
import dev.baton.zookeeper.internal.format.Layout;
import dev.baton.zookeeper.internal.format.QueueData;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.junit.jupiter.api.Test;

/** The store keeps within the sizes and times that a server on default settings allows. */
class LimitsTest extends OnEmbeddedServer {

    /** A very long chroot makes 220 claims weigh as much as 23,000 ordinary ones. */
    @Test
    void theServerCanRestartAfterASessionEndsWithAllTheClaimsThatItMayHave() throws Exception {
        String chroot = "/" + "é".repeat(5000);
        tree().createNode(chroot, Znodes.EMPTY, ZooDefs.Ids.OPEN_ACL_UNSAFE, 0, -1, 0, 1);
        CuratorFramework curator =
                closeLater(CuratorFrameworkFactory.newClient(address() + chroot, new RetryOneTime(0)));
        curator.start();
        TestStore one = closeLater(new TestStore(ZooKeeperStores.of(curator), TestStore.LONG));
        TestStore other = closeLater(new TestStore(ZooKeeperStores.of(curator), TestStore.LONG));
        Claim first = one.exclusive("first");
        one.claim(first);

        for (TestStore client : List.of(one, other)) {
            for (int round = 0; round < 11; round++) {
                awaitAll(Stream.generate(() -> client.exclusive("x"))
                        .limit(10)
                        .map(claim -> client.store.claim(claim, true)));
            }
        }
        Throwable refusal = catchThrowable(() -> other.attempt("y"));
        one.release(first);
        Answer afterRelease = other.attempt("y");
        curator.close();

        FileTxnSnapLog log = new FileTxnSnapLog(data, data);
        closeLater(log::close);
        assertThat(new ZKDatabase(log).loadDataBase()).isPositive();
        assertThat(refusal).hasCauseInstanceOf(LimitExceededException.class).hasMessageContaining("claims per session");
        assertThat(afterRelease).isInstanceOf(Answer.Granted.class);
    }

    @Test
    void aBurstAtAFullQueueIsRefusedWithoutBeingSentUntilThereIsRoom() throws Exception {
        TestStore client = open();
        String queue = layout.queue("x");
        plant(queue, new QueueData(Claim.LOCK_CAPACITY, "x").bytes());
        plantChildren(queue, Layout.MAX_CLAIMS);

        awaitAll(
                Stream.generate(() -> client.exclusive("x")).limit(1000).map(claim -> client.store.claim(claim, true)));

        int everCreated = tree().getNode(queue).stat.getCversion();
        assertThat(everCreated - Layout.MAX_CLAIMS).isLessThan(200);
        assertThatThrownBy(() -> client.claim(client.exclusive("x")))
                .hasCauseInstanceOf(LimitExceededException.class)
                .hasMessageContaining("claims per name");

        for (int i = 0; i < 1000; i++) {
            tree().deleteNode(queue + "/" + child(i), server.getZxid());
        }
        TestStore.eventually(
                () -> assertThat(client.claim(client.exclusive("x"))).isInstanceOf(Answer.Waiting.class));
    }

    @Test
    void furtherReadersOfOneClientDoNotListTheQueue() {
        TestStore other = open();
        TestStore client = open();
        Claim firstReader = other.shared("x");
        other.claim(firstReader);
        reads.set(0);

        for (int i = 0; i < 500; i++) {
            assertThat(client.claim(client.shared("x"))).isInstanceOf(Answer.Granted.class);
        }

        assertThat(reads).hasValueLessThan(200);
        assertThat(other.claim(other.exclusive("x"))).isInstanceOf(Answer.Waiting.class);
        assertThat(client.claim(client.shared("x"))).isInstanceOf(Answer.Waiting.class);
    }

    @Test
    void aBucketThatIsTooLargeToListIsRefusedByName() throws Exception {
        TestStore client = open();
        plantChildren(layout.queues() + "/7", 15_500);

        assertThatThrownBy(() -> get(client.store.list("", null)))
                .hasCauseInstanceOf(LimitExceededException.class)
                .hasMessageContaining("/queues/7 has 15500 children");
    }

    @Test
    void theDoctorWantsASessionOfTwoLeasesOnlyOnAnEnsemble() {
        TestStore client = closeLater(new TestStore("zookeeper://" + address(), Duration.ofSeconds(30)));
        assertThat(session(client).severity()).isEqualTo(Finding.Severity.OK);

        server.setZxid(1L << Integer.SIZE); // An ensemble's first epoch.

        assertThat(session(client).severity()).isEqualTo(Finding.Severity.WARNING);
    }

    private static Finding session(TestStore client) {
        return get(client.store.diagnose()).stream()
                .filter(finding -> finding.check().equals("session"))
                .findAny()
                .orElseThrow();
    }

    private void plantChildren(String parent, int count) throws Exception {
        for (int i = 0; i < count; i++) {
            plant(parent + "/" + child(i), Znodes.EMPTY);
        }
    }

    private static String child(int number) {
        return "n".repeat(59) + (10_000 + number);
    }

    /** Makes all the calls, and waits until each is answered or refused. */
    private static void awaitAll(Stream<CompletableFuture<Answer>> calls) {
        calls.toList().forEach(answer -> get(answer.handle((given, refusal) -> true)));
    }
}
