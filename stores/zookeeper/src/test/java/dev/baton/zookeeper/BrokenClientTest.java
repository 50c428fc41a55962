package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.eventually;
import static dev.baton.zookeeper.TestStore.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.StoreFactory;
import dev.baton.testkit.BareStore;
import dev.baton.zookeeper.internal.ZooKeeperStore;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.AsyncCallback;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

/** The store recovers from what an {@link OutOfMemoryError} or a race can leave of ZooKeeper's client. */
class BrokenClientTest extends OnOneServer {
    private final AtomicReference<Runnable> insteadOfNextWrite = new AtomicReference<>();
    private volatile boolean ignoresClose;

    private final CuratorFramework curator = start(client(SERVER.address())
            .zookeeperFactory((servers, timeout, watcher, readOnly) -> new ZooKeeper(servers, timeout, watcher) {
                @Override
                public void multi(Iterable<Op> ops, AsyncCallback.MultiCallback callback, Object context) {
                    Runnable fault = insteadOfNextWrite.getAndSet(null);
                    if (fault == null) {
                        super.multi(ops, callback, context);
                    } else {
                        fault.run();
                    }
                }

                @Override
                public synchronized void close() throws InterruptedException {
                    if (!ignoresClose) {
                        super.close();
                    }
                }
            }));

    @Test
    void aNameWorksAgainAfterAnErrorInTheMiddleOfAClaim() {
        BareStore client = openWithShortTimes(false);
        insteadOfNextWrite.set(() -> {
            throw new OutOfMemoryError("from the test");
        });

        assertThat(client.store.claim(client.exclusive("x"), true)).isCompletedExceptionally();

        assertThatLockingWorks(client);
    }

    @Test
    void aRequestWhoseReplyIsNeverDeliveredFails() {
        BareStore client = openWithShortTimes(false);
        insteadOfNextWrite.set(() -> {});

        CompletableFuture<Answer> answer = client.store.claim(client.exclusive("x"), true);
        get(client.store.time());

        assertThat(answer).isCompletedExceptionally();
    }

    @Test
    void aClientWhoseEventThreadHasDiedIsReplaced() throws Exception {
        BareStore client = openWithShortTimes(true);

        curator.getZookeeperClient()
                .getZooKeeper()
                .sync("/", (code, at, context) -> Thread.currentThread().interrupt(), null);

        assertThatLockingWorks(client);
    }

    @Test
    void aClosedHandleIsReplacedAlthoughCuratorNeverHeardOfIt() throws Exception {
        BareStore client = openWithShortTimes(true);
        ZooKeeper handle = curator.getZookeeperClient().getZooKeeper();

        handle.register(event -> {});
        handle.getTestable().injectSessionExpiration();

        assertThatLockingWorks(client);
    }

    @Test
    void aHandleThatCuratorHasDroppedIsNotUsedAlthoughItIsConnected() throws Exception {
        TestStore client = closeLater(new TestStore(ZooKeeperStores.of(curator), TestStore.LONG));
        ignoresClose = true;
        curator.getZookeeperClient().reset();
        ignoresClose = false;

        assertThat(client.attempt("x")).isInstanceOf(Answer.Granted.class);

        String claim = queues().get(1);
        assertThat(observer().checkExists().forPath(claim).getEphemeralOwner())
                .isEqualTo(curator.getZookeeperClient().getZooKeeper().getSessionId());
    }

    private BareStore openWithShortTimes(boolean owned) {
        StoreFactory factory = context -> ZooKeeperStore.open(curator, owned, path, context);
        return closeLater(new BareStore(factory, "default", Duration.ofSeconds(4), Duration.ofSeconds(2)));
    }

    private static void assertThatLockingWorks(BareStore client) {
        eventually(() -> assertThat(client.attempt("x")).isInstanceOf(Answer.Granted.class));
    }
}
