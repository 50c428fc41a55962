package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.eventually;
import static dev.baton.zookeeper.TestStore.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.testkit.FaultProxy;
import dev.baton.zookeeper.internal.format.CellData;
import dev.baton.zookeeper.internal.format.ClaimData;
import dev.baton.zookeeper.internal.format.Layout;
import dev.baton.zookeeper.internal.format.QueueData;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Clients clear away what the dead have left, and nothing else. */
class ExpiryTest extends OnEmbeddedServer {

    @Test
    void aLiveLeaseSurvivesABackwardStepOfTheServersClock() {
        clockAhead = Duration.ofHours(1);
        TestStore holder = open();
        TestStore between = open();
        TestStore waiter = open();
        Claim held = holder.exclusive("x");
        // These keep the waiter from looking at the holder's lease before the step.
        List<Claim> screen = List.of(between.exclusive("x"), between.exclusive("x"));
        Claim waiting = waiter.exclusive("x");
        holder.claim(held);
        screen.forEach(between::claim);
        waiter.claim(waiting);

        clockAhead = Duration.ZERO;
        holder.renew(held);
        long before = server.getZxid();
        screen.forEach(between::release);
        // The next write is that of the waiter, to whom the lease looks expired.
        eventually(() -> assertThat(server.getZxid()).isGreaterThan(before + screen.size()));

        assertThat(waiter.renew(waiting)).isInstanceOf(Answer.Waiting.class);
        assertThat(holder.renew(held)).isInstanceOf(Answer.Granted.class);
    }

    @Test
    void aDeadBlockerIsEvictedWithoutWaitingForARenewal() throws Exception {
        TestStore waiter = open();
        String lease = layout.lease("dead_1");
        // A lease that was written in the future does not age.
        clockAhead = Duration.ofHours(1);
        plant(lease, "100".getBytes(UTF_8));
        clockAhead = Duration.ZERO;
        plant(layout.queue("x"), new QueueData(1, "x").bytes());
        plant(layout.queue("x") + "/dead-1_1_1_1_0000000000", new ClaimData(1, false, 0, "label").bytes());
        Claim claim = waiter.weighing("x", 1, 1);
        assertThat(waiter.claim(claim)).isInstanceOf(Answer.Waiting.class);

        tree().setData(lease, "100".getBytes(UTF_8), 1, server.getZxid(), System.currentTimeMillis());

        eventually(() -> assertThat(waiter.notices).containsKey(claim.id()));
    }

    @Test
    void shortLivedClientsShareOneCountOfALeaseFromBeforeAnElection() {
        open().attempt("x");
        server.setZxid(1L << Integer.SIZE);
        assertThat(open().attempt("x")).isInstanceOf(Answer.Busy.class);

        clockAhead = TestStore.LONG;

        assertThat(open().attempt("x")).isInstanceOf(Answer.Granted.class);
    }

    @Test
    void aReaderThatFitsIsNotToldToWaitWhenAnotherLeavesBeforeItsListing() {
        FaultProxy proxy = closeLater(FaultProxy.to(listener.getLocalPort()));
        TestStore client = closeLater(new TestStore("zookeeper://127.0.0.1:" + proxy.port()));
        Claim leaving = client.shared("x");
        client.claim(leaving);

        proxy.stall();
        // The first one's listing does not cover the second, whose own comes after the renewal.
        client.store.claim(client.shared("x"), true);
        CompletableFuture<Answer> second = client.store.claim(client.shared("x"), true);
        client.store.renew(List.of(leaving)).get(0).thenRun(() -> client.store.release(leaving));
        proxy.resume();

        assertThat(get(second)).isInstanceOf(Answer.Granted.class);
    }

    @Test
    void aWaiterWhoseWatchIsLostIsGrantedAtItsNextRenewal() {
        TestStore holder = open();
        TestStore waiter = open();
        Claim held = holder.exclusive("x");
        Claim waiting = waiter.exclusive("x");
        holder.claim(held);
        assertThat(waiter.claim(waiting)).isInstanceOf(Answer.Waiting.class);

        listener.getConnections().forEach(tree()::removeCnxn);
        holder.release(held);

        assertThat(waiter.renew(waiting)).isInstanceOf(Answer.Granted.class);
    }

    @Test
    void aClaimThatIsReleasedWhileItClearsALeftoverDirectoryHoldsUpNoOther() throws Exception {
        FaultProxy proxy = closeLater(FaultProxy.to(listener.getLocalPort()));
        TestStore client = closeLater(new TestStore("zookeeper://127.0.0.1:" + proxy.port()));
        plant(layout.queue("x"), new QueueData(3, "x").bytes());
        Claim released = client.weighing("x", 5, 5);

        proxy.stall();
        client.store.claim(released, true);
        CompletableFuture<Void> release = client.store.release(released);
        CompletableFuture<Answer> next = client.store.claim(client.weighing("x", 5, 5), true);
        proxy.resume();

        assertThat(get(next)).isInstanceOf(Answer.Granted.class);
        get(release);
    }

    @Test
    void aClientSweepsCellsAtItsFirstWrite() throws Exception {
        TestStore client = open();
        // A sweep reaches the last bucket wherever it starts.
        String key = IntStream.range(0, 1000)
                .mapToObj(i -> "old" + i)
                .filter(name -> layout.cell(name).startsWith(layout.cells() + "/" + (Layout.BUCKETS - 1) + "/"))
                .findFirst()
                .orElseThrow();
        plant(layout.cell(key), CellData.bytes(key, "v", Duration.ofSeconds(1)));
        clockAhead = Duration.ofHours(1);

        get(client.store.cells().orElseThrow().compareAndSet("new", null, "v", null));

        eventually(() -> assertThat(tree().getNode(layout.cell(key))).isNull());
    }
}
