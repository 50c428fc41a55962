package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.Hold;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.RedisSetup;
import dev.baton.testservers.redis.RedlockServers;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.protocol.ProtocolVersion;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** Stores built from an application's own client. */
class RedisStoresTest extends RedisTestBase {
    private static final RedisSetup SETUP = RedisSetup.steady().withReplicas(0);

    private final RedisClient client = own(RedisClient.create());

    private static void assertHandsOver(RedisStoreFactory store) {
        BatonBuilder builder = Baton.builder()
                .store(store.withGuard(Duration.ofSeconds(5)))
                .requestTimeout(LONG_WAIT)
                .shutdownGrace(Duration.ZERO);
        try (Baton first = builder.connect();
                Baton second = builder.connect()) {
            Hold held = hold(first, NAME);
            CompletableFuture<Long> next = succeed(held, second, NAME);
            assertThat(second.lock(NAME).tryLock()).isFalse();
            held.close();
            join(next);
        }
    }

    @Test
    @Execution(CONCURRENT)
    void theClientIsLeftOpenAndUnchangedEvenIfItSpeaksResp2() {
        RedisURI uri = RedisURI.create(
                own(RedisServer.start("--requirepass", "secret")).uri());
        ClientOptions options =
                ClientOptions.builder().protocolVersion(ProtocolVersion.RESP2).build();
        client.setOptions(options);

        assertHandsOver(RedisStores.of(client, uri));

        assertThat(client.getOptions()).isSameAs(options);
        assertThat(client.connect(uri).sync().ping()).isEqualTo("PONG");
    }

    @Test
    @Execution(CONCURRENT)
    void sentinel() {
        assertHandsOver(RedisStores.of(
                client, RedisURI.create(own(RedisSentinel.start(SETUP)).uri())));
    }

    @Test
    @Execution(CONCURRENT)
    void aClusterWithAPassword() {
        RedisCluster cluster = own(RedisCluster.start(SETUP.withArguments("--requirepass", "secret")));
        RedisClusterClient clusterClient =
                own(RedisClusterClient.create(cluster.nodes().get(0).uri()));

        assertHandsOver(RedisStores.cluster(
                clusterClient, List.of(RedisURI.create(cluster.nodes().get(0).uri()))));

        assertThat(clusterClient.connect().sync().ping()).isEqualTo("PONG");
    }

    @Test
    @Execution(CONCURRENT)
    void redlock() {
        List<RedisURI> servers = own(RedlockServers.start(3)).servers().stream()
                .map(server -> RedisURI.create(server.uri()))
                .toList();

        assertHandsOver(RedisStores.redlock(client, servers));
    }
}
