package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.testkit.FaultProxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

/** Claims last for Baton's lease, whatever the session does. Most of these use the application's own client. */
class SessionTest extends OnOneServer {
    private static final Duration LEASE = Duration.ofSeconds(3);
    /** For tests that must get something done before it is over. */
    private static final Duration ROOMY_LEASE = Duration.ofSeconds(8);

    private static final Duration WAIT = Duration.ofSeconds(30);

    @Test
    void aVanishedHolderIsReplacedAfterItsLeaseAlthoughItsSessionLastsAMinute() throws Exception {
        FaultProxy proxy = proxy();
        TestStore vanishing = closeLater(new TestStore(ZooKeeperStores.of(start(client(address(proxy)))), LEASE));
        Baton next = closeLater(Baton.builder().store(uri).requestTimeout(WAIT).connect());
        Claim claim = vanishing.exclusive("x");
        long asked = System.nanoTime();
        Answer.Granted granted = (Answer.Granted) vanishing.claim(claim);
        proxy.refuse();

        next.lock("x").acquire(WAIT).close();

        assertThat(Duration.ofNanos(System.nanoTime() - asked)).isGreaterThan(LEASE.minusMillis(10));
        assertThat(granted.trust()).isEqualTo(LEASE);
        proxy.heal();
        assertThat(vanishing.renew(claim)).isInstanceOf(Answer.Gone.class);
        eventually(() -> assertThat(vanishing.attempt("x")).isInstanceOf(Answer.Granted.class));
    }

    @Test
    void aSessionThatIsShorterThanTheLeaseLimitsTrustAndIsPointedOut() {
        CuratorFramework curator = start(client(SERVER.address()).sessionTimeoutMs(8000));
        TestStore client = closeLater(new TestStore(ZooKeeperStores.of(curator), TestStore.LONG));

        assertThat(((Answer.Granted) client.attempt("x")).trust()).isEqualTo(Duration.ofSeconds(8));
        assertThat(TestStore.get(client.store.diagnose()))
                .anyMatch(
                        finding -> finding.check().equals("session") && finding.severity() == Finding.Severity.WARNING);
    }

    @Test
    void aClaimThatIsNotRenewedGoesWhileTheClientsOthersStay() throws Exception {
        TestStore client = closeLater(new TestStore(uri, ROOMY_LEASE));
        Claim kept = client.exclusive("kept");
        client.claim(kept);
        client.claim(client.exclusive("dropped"));

        eventually(() -> {
            client.renew(kept);
            assertThat(queues()).noneMatch(node -> node.contains("dropped"));
        });

        assertThat(client.renew(kept)).isInstanceOf(Answer.Granted.class);
    }

    @Test
    void aRevokedClaimWakesItsClient() {
        TestStore client = open();
        Claim claim = client.exclusive("x");
        client.claim(claim);

        assertThat(TestStore.get(open().store.revoke("x", claim.id()))).isTrue();

        eventually(() -> assertThat(client.woken).contains(claim.id()));
    }

    @Test
    void aRevokedClaimGoesAfterItsLeaseWhileTheSessionLives() {
        TestStore operator = open();
        TestStore client = closeLater(new TestStore(uri, ROOMY_LEASE));
        Claim claim = client.exclusive("x");
        long asked = System.nanoTime();
        client.claim(claim);

        assertThat(TestStore.get(operator.store.revoke("x", claim.id()))).isTrue();

        eventually(() -> assertThat(client.renew(claim)).isInstanceOf(Answer.Gone.class));
        assertThat(Duration.ofNanos(System.nanoTime() - asked)).isGreaterThan(ROOMY_LEASE);
        eventually(() -> assertThat(queues()).isEmpty());
    }

    @Test
    void closingLeavesTheApplicationsClientOpenAndNothingOnItAfterTheLease() throws Exception {
        CuratorFramework curator = start(client(SERVER.address()));
        TestStore client = new TestStore(ZooKeeperStores.of(curator), LEASE);
        long asked = System.nanoTime();
        client.attempt("x");

        client.close();

        eventually(() -> assertThat(inUse()).isEmpty());
        assertThat(Duration.ofNanos(System.nanoTime() - asked)).isGreaterThan(LEASE);
        assertThat(curator.checkExists().forPath("/baton/default")).isNotNull();
    }

    @Test
    void aHolderIsToldBeforeItsSessionExpiresAndTheClientGoesOnWithANewOne() throws Exception {
        FaultProxy proxy = proxy();
        CuratorFramework curator = start(client(address(proxy)).sessionTimeoutMs(4000));
        Baton expiring = closeLater(Baton.builder()
                .store(ZooKeeperStores.of(curator))
                .lease(TestStore.LONG)
                .requestTimeout(Duration.ofSeconds(10))
                .connect());
        Baton other = closeLater(Baton.builder().store(uri).requestTimeout(WAIT).connect());
        Hold hold = expiring.lock("x").acquire(WAIT);
        CompletableFuture<Hold> next = other.lock("x").acquireAsync(WAIT);
        CompletableFuture<Boolean> bothValid = next.thenApply(successor -> hold.isValid());

        proxy.refuse();

        assertThat(TestStore.get(bothValid)).isFalse();
        proxy.heal();
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
        next.join().close();
        try (Hold again = expiring.lock("x").acquire(WAIT)) {
            assertThat(again.token()).isGreaterThan(next.join().token());
        }
    }

    /** The pauses only make it likely that the second call falls into the client's 100 ms of cleaning up. */
    @Test
    void aCallThatMeetsTheEndOfItsSessionDoesNotDeadlockTheStore() throws Exception {
        FaultProxy proxy = proxy();
        CuratorFramework curator = start(client(address(proxy)));
        TestStore client = closeLater(new TestStore(ZooKeeperStores.of(curator), TestStore.LONG));
        ZooKeeper session = curator.getZookeeperClient().getZooKeeper();
        CompletableFuture<Void> eventsHeld = new CompletableFuture<>();
        CompletableFuture<Void> eventsGoOn = new CompletableFuture<>();
        session.sync(
                "/",
                (code, path, context) -> {
                    eventsHeld.complete(null);
                    eventsGoOn.join();
                },
                null);
        TestStore.get(eventsHeld);
        proxy.stall();
        client.store.inspect("x");

        session.getTestable().injectSessionExpiration();
        Thread.sleep(20);
        eventsGoOn.completeOnTimeout(null, 20, TimeUnit.MILLISECONDS);
        TestStore.get(CompletableFuture.runAsync(() -> client.store.inspect("x")));

        proxy.heal();
        eventually(() -> assertThat(client.attempt("x")).isInstanceOf(Answer.Granted.class));
    }

    @Test
    void twoStoresOnOneClientDoNotTakeEachOthersWatches() {
        CuratorFramework curator = start(client(SERVER.address()));
        TestStore holder = open();
        TestStore leaving = closeLater(new TestStore(ZooKeeperStores.of(curator), TestStore.LONG));
        TestStore staying = closeLater(new TestStore(ZooKeeperStores.of(curator), TestStore.LONG));
        Claim held = holder.exclusive("x");
        Claim withdrawn = leaving.shared("x");
        Claim reader = staying.shared("x");
        holder.claim(held);
        staying.claim(reader);
        leaving.claim(withdrawn);

        leaving.release(withdrawn);
        TestStore.get(leaving.store.time());
        holder.release(held);

        eventually(() -> assertThat(staying.notices).containsKey(reader.id()));
    }

    @Test
    void aClientThatIsNotStartedIsRefused() {
        CuratorFramework curator = closeLater(client(SERVER.address()).build());

        assertThatThrownBy(
                        () -> Baton.builder().store(ZooKeeperStores.of(curator)).connect())
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("must be started");
    }
}
