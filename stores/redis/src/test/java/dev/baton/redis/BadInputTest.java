package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.inspect.Inspector;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.testkit.servers.Server;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.RedlockServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest extends RedisTestBase {

    /** Nothing connects here: a URI is checked before any I/O. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redis://a,b                                | takes one address
            redis://a/x                                | database number
            'redis://a#primary'                        | Only a redis-sentinel://
            redis://a?gaurd=1s                         | Unknown option "gaurd"
            redis://a?guard=10                         | not a duration
            redis://a?guard=0                          | unsafe-no-guard
            redis://a?guard=1s&unsafe-no-guard=true    | not both
            redis://a?unsafe-no-guard=yes              | true or false
            rediss://a?tls-ca=absent.pem               | Cannot read the CA file
            redis-sentinel://a                         | name of the primary
            redis-cluster://a/1                        | only database 0
            redlock://a,b                              | at least three
            redlock://a,b,A:6379                       | a:6379 is listed twice
            """)
    void aMalformedUriIsRefused(String uri, String message) {
        assertThatThrownBy(() -> builder(uri))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    private void assertRefused(String uri, String message) {
        assertThatThrownBy(() -> connect(uri, NO_GUARD))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining(message);
    }

    /** One who only looks gets in all the same, and is told why the others do not. */
    private void assertRefusedAndDiagnosed(String uri, String message) {
        assertRefused(uri, message);
        try (Inspector inspector = builder(uri).inspect()) {
            assertThat(inspector.diagnose())
                    .anyMatch(finding -> finding.severity() == Finding.Severity.ERROR
                            && finding.detail().contains(message));
        }
    }

    @Test
    void theWrongPartOfASentinelGroup() {
        RedisSentinel group = own(RedisSentinel.start());

        assertRefusedAndDiagnosed(group.nodes().get(1).uri(), "is a read-only replica");
        assertRefused(group.sentinels().get(0).uri(), "is a Sentinel");
        assertRefused(group.uri().replace("#primary", "#main"), "no primary named \"main\"");
        assertRefused("redis-sentinel://" + group.nodes().get(0).address() + "#primary", "is not a Sentinel");
    }

    @Test
    void aClusterNodeAsOneServerAndTheReverse() {
        RedisCluster cluster = own(RedisCluster.start());

        cluster.nodes().forEach(node -> assertRefusedAndDiagnosed(node.uri(), "is a node of a Redis Cluster"));
        assertRefused("redis-cluster://" + own(RedisServer.start()).address(), "is not a node of a Redis Cluster");
    }

    @Test
    void oneRedlockServerUnderTwoAddresses() {
        RedlockServers servers = own(RedlockServers.start(2));
        int alias = own(servers.route()).to(servers.servers().get(0)).port();

        assertThatThrownBy(() -> own(new BareClient(Uris.with(servers.uri() + ",127.0.0.1:" + alias, NO_GUARD))))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("are the same server");
    }

    @Test
    void clientsThatWouldNotExcludeTheOthersAreRefused() {
        RedisSentinel group = own(RedisSentinel.start());
        connect(group.uri(), NO_GUARD);
        assertRefused(group.primary().uri(), "through Sentinel");

        RedlockServers five = own(RedlockServers.start(5));
        connect(five.uri(), NO_GUARD);
        assertRefused(five.servers().get(0).uri(), "through Redlock on 5 servers");
        assertRefused("redlock://" + Server.addresses(five.servers().subList(0, 3)), "through Redlock on 5 servers");
    }

    @Test
    void aFileWithoutCertificatesIsBlamed(@TempDir Path directory) throws IOException {
        for (String content : List.of("", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n")) {
            Path file = Files.writeString(directory.resolve("ca.pem"), content);
            assertThatThrownBy(() -> builder("rediss://a?tls-ca=" + file))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContainingAll("Cannot read the CA file", "ca.pem");
        }
    }

    @Test
    void aNewerFormat() {
        RedisServer server = own(RedisServer.start());
        server.call("HSET", "baton:{default}", "format", "2");

        assertRefusedAndDiagnosed(server.uri(), "format version 2");
    }

    @Test
    void aWrongPasswordIsNotQuoted() {
        RedisServer server = own(RedisServer.start("--requirepass", "right/one"));

        for (String login : List.of("", ":hunter2@", "nobody:hunter2@")) {
            assertThatThrownBy(
                            () -> builder("redis://" + login + server.address()).inspect())
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("password is wrong or missing")
                    .hasMessageNotContaining("hunter2")
                    .hasNoCause();
        }
        hold(connect(" REDIS://right%2Fone@" + server.address() + "/3", "Unsafe-No-Guard=TRUE"), NAME);
        assertThat(server.info("db3")).startsWith("keys=1,");
    }

    @Test
    void aServerThatIsDown() {
        RedisServer server = own(RedisServer.start());
        server.kill();

        for (String uri : List.of("redis://%s", "redis-sentinel://%s#primary", "redis-cluster://%s")) {
            assertThatThrownBy(() -> connect(uri.formatted(server.address())))
                    .isExactlyInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("Cannot reach Redis at " + server.address());
        }
    }

    @Test
    void aDamagedRecordStopsNoOtherName() {
        RedisServer server = own(RedisServer.start());
        BareClient client = own(new BareClient(Uris.with(server.uri(), NO_GUARD)));
        List<Claim> claims =
                List.of(client.exclusive("before"), client.exclusive("damaged"), client.exclusive("after"));
        client.claimAll(claims);
        server.call("HSET", "baton:{default}", "ndamaged", "?");

        var answers = client.store.renew(claims);

        assertThat(join(answers.get(0))).isInstanceOf(Answer.Granted.class);
        assertThatThrownBy(() -> join(answers.get(1))).hasCauseInstanceOf(StoreUnavailableException.class);
        assertThat(join(answers.get(2))).isInstanceOf(Answer.Granted.class);
    }
}
