package dev.baton.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.Hold;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.testkit.Poll;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.EtcdCluster;
import dev.baton.testservers.records.EtcdServer;
import dev.baton.testservers.records.Scenarios;
import dev.baton.testservers.records.SelfSigned;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Three members with TLS, and a user that has only the documented right. */
@Needs(Program.ETCD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.CONCURRENT)
class SecureClusterTest {
    private static final Duration WAIT = Duration.ofSeconds(30);

    /** Login tokens last for a second, so that the clients have to log in again. */
    @AutoClose
    final EtcdCluster etcd = EtcdCluster.startSecure(3, EtcdCluster.NO_FSYNC, "--auth-token-ttl=1");

    @BeforeAll
    void createNamespace() {
        Scenarios.createNamespace(etcd.uri(), "default");
    }

    private String withoutOptions() {
        return etcd.uri().replaceFirst("\\?.*", "");
    }

    private static BatonBuilder patient() {
        return Baton.builder().lease(WAIT).requestTimeout(WAIT.dividedBy(3));
    }

    @Test
    void clientsExcludeEachOtherAndLogInAgainWhenTheirTokensExpire() throws InterruptedException {
        HttpClient own =
                HttpClient.newBuilder().sslContext(etcd.certificate().trust()).build();
        try (Baton byUri = patient().store(etcd.uri()).connect();
                Baton byClient =
                        patient().store(EtcdStores.of(own, withoutOptions())).connect()) {
            Hold hold = byUri.lock("a").acquire(WAIT);
            Thread.sleep(2500);

            assertThat(byClient.lock("a").tryLock()).isFalse();
            CompletableFuture<Hold> next = byClient.lock("a").acquireAsync(WAIT);
            hold.close();
            Poll.join(next, WAIT).close();
            assertThat(byUri.inspector().diagnose())
                    .filteredOn(finding -> finding.severity() != Finding.Severity.OK)
                    .extracting(Finding::check)
                    .containsExactly("compaction");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "s3cret-of-etcd, s3cret-wrong, refused the login",
        "baton:s3cret-of-etcd@, '', needs a login",
        "\\?ca, /elsewhere?ca, Grant it readwrite",
        "\\?ca=.*, '', is not trusted",
        "certificate.pem, key.pem, Cannot read the CA file",
        "$, &keystore=/no/such/file&keystorePassword=s3cret, Cannot read the key store"
    })
    void aFaultySetUpNamesTheCureAndNoPassword(String pattern, String replacement, String cure) {
        assertThatThrownBy(() -> patient()
                        .store(etcd.uri().replaceFirst(pattern, replacement))
                        .connect())
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining(cure)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aCaFileMayHaveSpacesAndCarriageReturns(@TempDir Path directory) throws IOException {
        String pem = Files.readString(etcd.certificate().certificate()).replace("\n", " \r\n");
        Path file = Files.writeString(directory.resolve("ca.pem"), pem);

        try (Baton baton = patient().store(withoutOptions() + "?CA=" + file).connect()) {
            assertThat(baton.inspector().status().location())
                    .contains("/baton/")
                    .doesNotContain("s3cret");
        }
    }

    @Test
    void aClientCertificateComesFromAKeyStore() {
        try (EtcdCluster strict = EtcdCluster.startSecure(1, EtcdCluster.NO_FSYNC)) {
            SelfSigned certificate = strict.certificate();
            EtcdServer server = strict.leader();
            server.addArguments("--client-cert-auth", "--trusted-ca-file=" + certificate.certificate());
            server.kill();
            server.launch();
            String uri =
                    strict.uri() + "&keystore=" + certificate.keyStore() + "&keystorePassword=" + SelfSigned.PASSWORD;

            server.process().await("accept the client certificate", () -> connects(uri));

            assertThat(connects(strict.uri())).isFalse();
        }
    }

    private static boolean connects(String uri) {
        try {
            Baton.builder().store(uri).lease(Duration.ofSeconds(1)).connect().close();
            return true;
        } catch (StoreUnavailableException e) {
            return false;
        }
    }
}
