package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StoreSetupException;
import dev.baton.testkit.Child;
import dev.baton.testkit.ChildJvm;
import dev.baton.testkit.Ports;
import dev.baton.testkit.Scratch;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.nio.file.Path;
import java.security.URIParameter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.security.auth.login.Configuration;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.zookeeper.client.ZKClientConfig;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A server that requires a SASL login, and that also has a port for TLS with client certificates. */
@Timeout(180)
@Execution(ExecutionMode.CONCURRENT)
class SecurityTest {
    private static final Duration WAIT = Duration.ofSeconds(30);
    private static final String PASSWORD = "changeit";
    private static final Path DIRECTORY = Scratch.directory("zookeeper-security");
    private static final Path KEYS = DIRECTORY.resolve("keys.p12");

    static {
        // One self-signed certificate serves the server and its clients.
        keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext", "san=ip:" + Ports.HOST);
    }

    private static final Path LOGINS = Scratch.write(DIRECTORY.resolve("jaas.conf"), """
            Server { MODULE required user_ann="secret"; };
            Ann { MODULE required username="ann" password="secret"; };
            Mistyped { MODULE required username="ann" password="mistyped"; };
            """.replace(
                    "MODULE", "org.apache.zookeeper.server.auth.DigestLoginModule"));
    private static final int TLS_PORT = Ports.reserve();
    private static final String TLS_ADDRESS = Ports.HOST + ":" + TLS_PORT;
    private static final Map<String, String> KEY_STORES = Map.of(
            "zookeeper.ssl.keyStore.location", KEYS.toString(),
            "zookeeper.ssl.keyStore.password", PASSWORD,
            "zookeeper.ssl.trustStore.location",
                    Scratch.write(DIRECTORY.resolve("trust.pem"), keytool("-exportcert", "-rfc"))
                            .toString());
    private static final Map<String, String> TLS = Map.of(
            "zookeeper.client.secure", "true",
            "zookeeper.clientCnxnSocket", "org.apache.zookeeper.ClientCnxnSocketNetty");

    @AutoClose
    static final ZooKeeperServer SERVER = ZooKeeperServer.startWithSettings(
            """
            secureClientPortAddress=%s
            secureClientPort=%d
            serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory
            authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider
            sessionRequireClientSASLAuth=true
            fips-mode=false
            """.formatted(Ports.HOST, TLS_PORT),
            options(KEY_STORES, Map.of("java.security.auth.login.config", LOGINS.toString()))
                    .toArray(String[]::new));

    @BeforeAll
    static void installLogins() throws Exception {
        Configuration.setConfiguration(Configuration.getInstance("JavaLoginConfig", new URIParameter(LOGINS.toUri())));
    }

    @Test
    void theApplicationsClientLocksThroughTlsWithASaslLogin() throws InterruptedException {
        ZKClientConfig config = loginAs("Ann");
        TLS.forEach(config::setProperty);
        KEY_STORES.forEach(config::setProperty);
        try (CuratorFramework secure = start(TLS_ADDRESS, config);
                CuratorFramework plain = start(SERVER.address(), loginAs("Ann"));
                Baton first = connect(secure);
                Baton second = connect(plain)) {
            Hold hold = first.lock("x").acquire(WAIT);
            assertThat(second.lock("x").tryLock()).isFalse();
            CompletableFuture<Hold> next = second.lock("x").acquireAsync(WAIT);

            hold.close();

            get(next).close();
            assertThat(first.inspector().diagnose())
                    .anyMatch(finding -> finding.detail().endsWith(TLS_ADDRESS + ", standalone"));
        }
    }

    @Test
    void aUriLocksThroughTlsAndSaslWithZooKeepersSystemProperties() {
        Map<String, String> login = Map.of(
                "java.security.auth.login.config", LOGINS.toString(),
                "zookeeper.sasl.clientconfig", "Ann",
                "zookeeper.fips-mode", "false");

        String output = Child.run(ChildJvm.command(
                options(TLS, KEY_STORES, login), LockOnce.class.getName(), "zookeeper://" + TLS_ADDRESS));

        assertThat(output).contains("locked");
    }

    @Test
    void aClientWithoutALoginIsToldThatTheServerRequiresOne() {
        assertThatThrownBy(() ->
                        Baton.builder().store(SERVER.uri()).requestTimeout(WAIT).connect())
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("SASL");
    }

    @Test
    void theApplicationsClientWithoutALoginIsToldTheSame() {
        try (CuratorFramework curator = start(SERVER.address(), new ZKClientConfig())) {
            assertThatThrownBy(() -> connect(curator))
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("SASL");
        }
    }

    @Test
    void aWrongSaslPasswordIsASetupError() {
        try (CuratorFramework curator = start(SERVER.address(), loginAs("Mistyped"))) {
            assertThatThrownBy(() -> connect(curator))
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("SASL")
                    .hasMessageNotContaining("mistyped");
        }
    }

    private static ZKClientConfig loginAs(String section) {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, section);
        config.setProperty("zookeeper.fips-mode", "false");
        return config;
    }

    private static CuratorFramework start(String address, ZKClientConfig config) {
        CuratorFramework curator = CuratorFrameworkFactory.builder()
                .connectString(address)
                .zkClientConfig(config)
                .retryPolicy(new RetryOneTime(0))
                .build();
        curator.start();
        return curator;
    }

    private static Baton connect(CuratorFramework curator) {
        return Baton.builder()
                .store(ZooKeeperStores.of(curator))
                .requestTimeout(WAIT)
                .connect();
    }

    @SafeVarargs
    private static List<String> options(Map<String, String>... groups) {
        List<String> options = new ArrayList<>();
        for (Map<String, String> properties : groups) {
            properties.forEach((key, value) -> options.add("-D" + key + "=" + value));
        }
        return options;
    }

    private static String keytool(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("-storepass", PASSWORD, "-keystore", KEYS.toString()));
        return Child.run(command);
    }
}
