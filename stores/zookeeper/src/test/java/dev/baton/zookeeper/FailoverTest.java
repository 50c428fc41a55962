package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.testkit.servers.Route;
import dev.baton.testkit.servers.Server;
import dev.baton.testservers.zookeeper.ZooKeeperEnsemble;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class FailoverTest {
    private static final Duration WAIT = Duration.ofSeconds(40);

    @AutoClose
    static final ZooKeeperEnsemble ENSEMBLE = ZooKeeperEnsemble.startWithPeerProxies(ZooKeeperServer.NO_FSYNC);

    @Test
    void aHoldAndAQueueOutlastAnElectionAndTokensRise() throws InterruptedException {
        try (Baton first = connect(ENSEMBLE.uri());
                Baton second = connect(ENSEMBLE.uri())) {
            Hold hold = first.lock("election").acquire(WAIT);
            CompletableFuture<Hold> next = second.lock("election").acquireAsync(WAIT.multipliedBy(2));
            eventually(
                    () -> assertThat(first.inspector().show("election").lock().waiters())
                            .hasSize(1));

            ENSEMBLE.leader().restart();
            ENSEMBLE.awaitHealthy();

            eventually(
                    () -> assertThat(first.inspector().show("election").lock().waiters())
                            .hasSize(1));
            assertThat(hold.isValid()).isTrue();
            assertThat(next).isNotDone();
            hold.close();
            TestStore.get(next).close();
            try (Hold later = first.lock("election").acquire(WAIT)) {
                assertThat(next.join().token()).isStrictlyBetween(hold.token(), later.token());
            }
        }
    }

    @Test
    void aClientLeavesAServerThatHasGoneSilent() throws InterruptedException {
        try (Route route = ENSEMBLE.route();
                Baton baton =
                        Baton.builder().store(route.uri()).lease(TestStore.LONG).connect()) {
            Hold hold = baton.lock("held").acquire(WAIT);
            Server current = ENSEMBLE.servers().stream()
                    .filter(server -> route.to(server).openConnections() > 0)
                    .findAny()
                    .orElseThrow();

            route.to(current).stall();

            // Left to itself, ZooKeeper's client would wait 40 s.
            baton.lock("another").acquire(Duration.ofSeconds(25)).close();
            assertThat(hold.isValid()).isTrue();
            hold.close();
        }
    }

    @Test
    void aHolderOnAFollowerThatIsCutOffIsToldBeforeAnotherEnters() throws InterruptedException {
        ZooKeeperServer leader = ENSEMBLE.leader();
        ZooKeeperServer follower = ENSEMBLE.servers().stream()
                .filter(server -> !server.equals(leader))
                .findAny()
                .orElseThrow();
        // The follower goes on answering reads for 2 s, which is most of this lease.
        try (Baton cutOff = Baton.builder()
                        .store(follower.uri())
                        .lease(Duration.ofSeconds(3))
                        .requestTimeout(Duration.ofSeconds(10))
                        .connect();
                Baton other = connect(leader.uri())) {
            Hold hold = cutOff.lock("isolated").acquire(WAIT);
            CompletableFuture<Hold> next = other.lock("isolated").acquireAsync(WAIT);
            CompletableFuture<Boolean> bothValid = next.thenApply(successor -> hold.isValid());

            ENSEMBLE.peersOf(follower).stall();

            assertThat(TestStore.get(bothValid)).isFalse();
            next.join().close();
        } finally {
            ENSEMBLE.peersOf(follower).heal();
            ENSEMBLE.awaitHealthy();
        }
    }

    @Test
    void aWriteThroughAnEnsembleIsNotTrustedForAWholeSessionTimeout() {
        // The first write must come within a third of this, or earlier requests prove more.
        Duration timeout = Duration.ofSeconds(18);
        try (CuratorFramework curator = CuratorFrameworkFactory.newClient(
                ENSEMBLE.connectString(), (int) timeout.toMillis(), 5000, new RetryOneTime(0))) {
            curator.start();
            try (TestStore client = new TestStore(ZooKeeperStores.of(curator), TestStore.LONG)) {
                Claim claim = client.exclusive("trust");
                assertThat(((Answer.Granted) client.claim(claim)).trust()).isLessThanOrEqualTo(timeout.dividedBy(3));

                eventually(() -> assertThat(((Answer.Granted) client.renew(claim)).trust())
                        .isBetween(timeout.dividedBy(2), timeout.multipliedBy(2).dividedBy(3)));
                client.release(claim);
            }
        }
    }

    private static Baton connect(String uri) {
        return Baton.builder()
                .store(uri)
                .lease(TestStore.LONG)
                .requestTimeout(WAIT)
                .connect();
    }
}
