package dev.baton.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.Hold;
import dev.baton.LimitExceededException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.StoreContext;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.RecordStore;
import dev.baton.support.records.VersionedRecord;
import dev.baton.testkit.BareStore;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.KubernetesApiServer;
import dev.baton.testservers.records.Scenarios;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Needs(Program.KUBE_APISERVER)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.CONCURRENT)
class KubernetesStoreTest {
    private static final Duration WAIT = Duration.ofSeconds(30);
    private static final String LEASES = "/apis/coordination.k8s.io/v1/namespaces/shop/leases";

    @AutoClose
    final KubernetesApiServer server = KubernetesApiServer.start();

    @BeforeAll
    void createNamespace() {
        Scenarios.createNamespace(server.uri(), "default");
    }

    private BareStore openInNewNamespace(String namespace) {
        Scenarios.createNamespace(server.uri(), namespace);
        return new BareStore(new KubernetesStoreProvider().at(server.uri()), namespace, WAIT, WAIT);
    }

    private static BatonBuilder patient() {
        return Baton.builder().lease(WAIT).requestTimeout(WAIT.dividedBy(3));
    }

    private void deleteLeasesOf(String namespace) {
        server.call("DELETE", LEASES + "?labelSelector=baton.dev/namespace%3D" + namespace, "");
    }

    @Test
    void theDocumentationGivesTheRoleThatTheTestsUse() throws IOException {
        assertThat(Files.readString(Path.of("../../docs/stores/kubernetes.md"))).contains(KubernetesApiServer.ROLE);
    }

    @Test
    void theApplicationsClientSharesTheLocksAndStaysOpen() throws InterruptedException {
        Config config = Config.fromKubeconfig(server.kubeconfig().toFile());
        try (KubernetesClient client =
                new KubernetesClientBuilder().withConfig(config).build()) {
            try (Baton byUri = patient()
                            .store(server.uri().replace("//shop", "//"))
                            .connect();
                    Baton byClient =
                            patient().store(KubernetesStores.of(client)).connect();
                    Hold hold = byUri.lock("Not a DNS name!").acquire(WAIT)) {
                assertThat(byClient.lock("Not a DNS name!").tryLock()).isFalse();
                assertThat(byClient.inspector().diagnose())
                        .allMatch(finding -> finding.severity() == Finding.Severity.OK);
                assertThat(hold.isValid()).isTrue();
            }
            assertThat(client.leases().list().getItems()).isNotEmpty();
        }
    }

    /** An API server that has just started answers as if the binding were gone. */
    @Test
    void aRefusalOfWhatWasAllowedBeforeIsNoFaultOfTheSetUp() {
        String rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/unbound";
        server.call("POST", "/api/v1/namespaces", "metadata: {name: unbound}");
        server.call("POST", rbac + "/roles", KubernetesApiServer.ROLE);
        server.call("POST", rbac + "/rolebindings", """
                metadata: {name: baton}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: baton}
                subjects: [{kind: ServiceAccount, name: app, namespace: shop}]
                """);
        Config config = Config.fromKubeconfig(server.kubeconfig().toFile());
        try (KubernetesClient client =
                new KubernetesClientBuilder().withConfig(config).build()) {
            ApiServer api = new ApiServer(() -> client, 50, WAIT);
            ThrowingCallable list = () -> api.call("GET", LEASES.replace("shop", "unbound"), null);
            await("the binding applies").atMost(WAIT).until(() -> catchThrowable(list) == null);

            server.call("DELETE", rbac + "/rolebindings/baton", "");
            await("the binding is gone").atMost(WAIT).until(() -> catchThrowable(list) != null);

            assertThatThrownBy(list)
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("Bind a Role");
        }
    }

    @Test
    void aFaultySetUpNamesTheCure(@TempDir Path directory) throws IOException {
        String own = server.kubeconfig().toString();
        Path stranger = server.writeKubeconfig(directory.resolve("stranger"), "s3cret");
        Path broken = Files.writeString(directory.resolve("broken"), "users: [{token: s3cret");
        Map<String, String> cures = Map.of(
                server.uri().replace("//shop", "//default"),
                "Bind a Role",
                server.uri().replace(own, stranger.toString()),
                "refused the login",
                server.uri().replace(own, broken.toString()),
                "Check the kubeconfig",
                server.uri().replace(own, own + "-missing"),
                "is not a file",
                server.uri() + "&context=other",
                "has no context \"other\"");

        cures.forEach(
                (uri, cure) -> assertThatThrownBy(() -> patient().store(uri).connect())
                        .isInstanceOf(StoreSetupException.class)
                        .hasMessageContaining(cure)
                        .hasMessageNotContaining("s3cret"));
    }

    /** Waiters also poll, so only a test of the records themselves can see a broken watch. */
    @Test
    void aWatchReportsWritesAndDeletions() throws InterruptedException {
        BlockingQueue<String> events = new LinkedBlockingQueue<>();
        RecordStore.Watcher watcher = new RecordStore.Watcher() {
            @Override
            public void changed(String key, long version, @Nullable RecordContent content) {
                events.add(key + (content == null ? " deleted" : " is " + content.text() + " at " + version));
            }

            @Override
            public void ended() {
                events.add("ended");
            }
        };
        KubernetesClient client = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(server.kubeconfig().toFile()))
                .build();
        StoreContext context = new StoreContext("watched", "0123456789abcdef", WAIT, WAIT, false, null);
        try (LeaseRecords records = new LeaseRecords(() -> client, "shop", 50, client::close, context)) {
            long before = write(records, VersionedRecord.ABSENT, "old");
            Cells.Watch watch = records.watch(watcher);

            long after = write(records, before, "new");
            records.compareAndSet("key", after, null);

            assertThat(events.poll(WAIT.toSeconds(), TimeUnit.SECONDS)).isEqualTo("key is new at " + after);
            assertThat(events.poll(WAIT.toSeconds(), TimeUnit.SECONDS)).isEqualTo("key deleted");
            watch.close();
        }
    }

    private static long write(RecordStore records, long expectedVersion, String text) {
        return Objects.requireNonNull(records.compareAndSet("key", expectedVersion, RecordContent.of(text)))
                .version();
    }

    @Test
    void aRenewalDoesNotRecreateADeletedLease() {
        try (BareStore client = openInNewNamespace("deleted")) {
            Claim claim = client.exclusive("a");
            client.claim(claim);

            deleteLeasesOf("deleted");

            assertThat(client.renew(claim)).isInstanceOf(Answer.Gone.class);
        }
    }

    @Test
    void aWriteThatChangesNothingIsNotTakenForALossOfData() {
        try (BareStore client = openInNewNamespace("same")) {
            Claim claim = client.exclusive("a");
            client.claim(claim);

            for (int i = 0; i < 3; i++) {
                assertThat(client.store.revoke("a", claim.id()).join()).isTrue();
            }

            assertThat(client.attempt("b")).isInstanceOf(Answer.Granted.class);
        }
    }

    @Test
    void deletingAllLeasesLetsNoSecondHolderIn() throws InterruptedException {
        Scenarios.lossOfDataLetsNoSecondHolderIn(server.uri(), () -> deleteLeasesOf("loss"));
    }

    @Test
    void aClientOutlivesItsSelectorThread() throws InterruptedException {
        Scenarios.clientOutlivesItsSelectorThread(server.uri());
    }

    @Test
    void aNewClientFindsADeadHoldersLockFree() throws InterruptedException {
        Scenarios.newClientFindsDeadHoldersLockFree(server.uri());
    }

    @Test
    void moreNamesThanTheRateCanRenewAreRefusedAtOnce() throws InterruptedException {
        try (Baton baton = Baton.builder()
                        .store(server.uri() + "&qps=1")
                        .lease(Duration.ofSeconds(11))
                        .connect();
                Hold hold = baton.lock("first").acquire(WAIT)) {
            assertThatThrownBy(() -> baton.lock("second").acquire(WAIT))
                    .isInstanceOf(LimitExceededException.class)
                    .hasMessageContaining("names per client");
            assertThat(hold.isValid()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "kubernetes://shop:6443, names no host",
        "kubernetes://my_shop, not a Kubernetes namespace",
        "kubernetes://?qps=0, qps"
    })
    void aMalformedUriSaysWhatIsWrong(String uri, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new KubernetesStoreProvider().at(uri))
                .withMessageContaining(cause);
    }
}
