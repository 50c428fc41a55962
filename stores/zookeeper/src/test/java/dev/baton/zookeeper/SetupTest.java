package dev.baton.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.inspect.Inspector;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoreStatus;
import dev.baton.testkit.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.imps.DefaultACLProvider;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.junit.jupiter.api.Test;

/** First use, credentials, formats, and looking without setting up. */
class SetupTest extends OnOneServer {

    @Test
    void manyClientsSetUpOneNamespaceAtOnce() {
        List<CompletableFuture<TestStore>> opening = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> new TestStore(uri), task -> new Thread(task).start()))
                .limit(6)
                .toList();
        List<TestStore> clients =
                opening.stream().map(TestStore::get).map(this::closeLater).toList();

        assertThat(clients.stream().map(client -> client.attempt("x")))
                .filteredOn(Answer.Granted.class::isInstance)
                .hasSize(1);
    }

    @Test
    void credentialsShutEveryoneElseOutOfEveryZnode() throws Exception {
        TestStore owner = closeLater(new TestStore(as("ann:s%40cret")));
        owner.attempt("x");
        TestStore.get(owner.store.cells().orElseThrow().compareAndSet("k", null, "v", null));
        CuratorFramework ann = start(client(SERVER.address()).authorization("digest", "ann:s@cret".getBytes(UTF_8)));
        assertThat(closeLater(new TestStore(ZooKeeperStores.of(ann), TestStore.LONG))
                        .attempt("x"))
                .isInstanceOf(Answer.Busy.class);

        List<String> nodes = ZKUtil.listSubTreeBFS(ann.getZookeeperClient().getZooKeeper(), path);

        assertThat(nodes)
                .contains(layout.queue("x"), layout.cell("k"))
                .allSatisfy(
                        node -> assertThatThrownBy(() -> observer().getData().forPath(node))
                                .isInstanceOf(KeeperException.NoAuthException.class));
        for (String stranger : List.of(uri, as("ann:mistyped"))) {
            assertThatThrownBy(() -> builder(stranger).connect())
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("denies access to " + layout.root())
                    .hasMessageNotContaining("mistyped");
        }
    }

    @Test
    void theApplicationsAclLetsOthersLookButNotLock() {
        CuratorFramework curator = start(client(SERVER.address())
                .authorization("digest", "ann:secret".getBytes(UTF_8))
                .aclProvider(new DefaultACLProvider() {
                    @Override
                    public List<ACL> getAclForPath(String node) {
                        return Stream.concat(ZooDefs.Ids.CREATOR_ALL_ACL.stream(), ZooDefs.Ids.READ_ACL_UNSAFE.stream())
                                .collect(Collectors.toList());
                    }
                }));
        closeLater(new TestStore(ZooKeeperStores.of(curator), TestStore.LONG)).attempt("x");

        Inspector reader = closeLater(builder(uri).inspect());

        assertThat(reader.locks("")).hasSize(1);
        assertThat(reader.diagnose())
                .anyMatch(finding -> finding.check().equals("rights") && finding.severity() == Finding.Severity.ERROR);
        assertThatThrownBy(() -> builder(uri).connect()).isInstanceOf(StoreSetupException.class);
    }

    @Test
    void aChrootInTheConnectStringIsTheSamePlaceAsAPathInTheUri() throws Exception {
        TestStore direct = open();
        CuratorFramework curator = closeLater(client(SERVER.address() + path).build());
        curator.start();
        TestStore chrooted = closeLater(new TestStore(ZooKeeperStores.of(curator), TestStore.LONG));
        Claim held = direct.exclusive("x");
        Claim waiter = chrooted.exclusive("x");
        direct.claim(held);

        assertThat(chrooted.attempt("y")).isInstanceOf(Answer.Granted.class);
        assertThat(chrooted.claim(waiter)).isInstanceOf(Answer.Waiting.class);
        direct.release(held);

        TestStore.eventually(() -> assertThat(chrooted.notices).containsKey(waiter.id()));
        assertThat(direct.attempt("y")).isInstanceOf(Answer.Busy.class);
    }

    @Test
    void aNewerFormatAndForeignDataAreRefusedAndLeftAlone() throws Exception {
        observer().create().creatingParentsIfNeeded().forPath(layout.root(), "2".getBytes(UTF_8));
        assertThatThrownBy(() -> builder(uri).connect())
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("format version 2");
        Inspector inspector = closeLater(builder(uri).inspect());
        assertThat(inspector.diagnose())
                .anyMatch(finding -> finding.severity() == Finding.Severity.ERROR
                        && finding.detail().contains("format version 2"));
        assertThatThrownBy(() -> inspector.show("x")).hasMessageContaining("format version 2");

        observer().setData().forPath(layout.root(), "someone's".getBytes(UTF_8));
        assertThatThrownBy(() -> builder(uri).connect())
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("not Baton's");
        assertThat(observer().getChildren().forPath(layout.root())).isEmpty();
    }

    @Test
    void lookingSetsNothingUpAndLeavesNothing() throws Exception {
        Inspector inspector = closeLater(builder(uri).inspect());
        look(inspector);
        assertThat(observer().checkExists().forPath(path)).isNull();

        open();
        List<String> before = tree();
        look(inspector);
        assertThat(tree()).containsExactlyInAnyOrderElementsOf(before);
    }

    private static void look(Inspector inspector) {
        assertThat(inspector.show("x").lock().isFree()).isTrue();
        assertThat(inspector.locks("")).isEmpty();
        assertThat(inspector.jobs("")).isEmpty();
        assertThat(inspector.diagnose())
                .noneMatch(finding -> finding.severity() == Finding.Severity.ERROR)
                .anyMatch(finding -> finding.detail().matches("ZooKeeper 3\\.\\d+\\.\\d+ at .*, standalone"));
    }

    @Test
    void theStatusNamesTheServersAndTheNamespaceWithoutThePassword() {
        StoreStatus status =
                TestStore.get(closeLater(new TestStore(as("ann:secret"))).store.status());

        assertThat(status.location()).contains(SERVER.address(), layout.root()).doesNotContain("secret");
        assertThat(status.pausedFor()).isZero();
    }

    @Test
    void aServerThatDoesNotAnswerIsNamedWithoutThePassword() {
        FaultProxy proxy = proxy();
        proxy.stall();

        assertThatThrownBy(() -> Baton.builder()
                        .store("zookeeper://ann:secret@" + address(proxy))
                        .requestTimeout(Duration.ofMillis(100))
                        .connect())
                .isExactlyInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining(address(proxy))
                .hasMessageNotContaining("secret");
    }

    private static BatonBuilder builder(String uri) {
        return Baton.builder().store(uri).requestTimeout(Duration.ofSeconds(30));
    }

    private String as(String credentials) {
        return "zookeeper://" + credentials + "@" + SERVER.address() + path;
    }
}
