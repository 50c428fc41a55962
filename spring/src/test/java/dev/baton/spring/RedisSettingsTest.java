package dev.baton.spring;

import static dev.baton.spring.StoreChoiceTest.assertExcludes;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.TlsRedisServer;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Baton finds the application's Redis with each client. The tests wait together for the guard of a new server. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(180)
class RedisSettingsTest {
    @AutoClose
    static final RedisServer REDIS = RedisServer.start("--requirepass", "s3cret");

    @AutoClose
    static final TlsRedisServer TLS = TlsRedisServer.start();

    @AutoClose
    static final RedisSentinel SENTINEL = RedisSentinel.start();

    @AutoClose
    static final RedisCluster CLUSTER = RedisCluster.start();

    enum Client {
        LETTUCE,
        JEDIS,
        /** A factory of which Baton knows nothing, as with Redisson's. Baton must not call it. */
        OTHER;

        App app() {
            App app = App.of().set("baton.namespace=" + this);
            if (this != OTHER) {
                return app.withRedis().set("spring.data.redis.client-type=" + this);
            }
            var factory = (RedisConnectionFactory) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {RedisConnectionFactory.class},
                    (proxy, method, arguments) -> method.invoke(this, arguments));
            return app.with(context -> context.getBeanFactory().registerSingleton("factory", factory));
        }
    }

    @ParameterizedTest
    @EnumSource
    void usesThePasswordAndDatabaseAlsoAfterARestartOfTheContext(Client client) throws Exception {
        try (var app = client.app()
                .set("spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + REDIS.port())
                .set("spring.data.redis.password=s3cret", "spring.data.redis.database=3")
                .start()) {
            app.stop();
            app.start();

            assertExcludes(app, REDIS.uri() + "/3");
        }
    }

    @ParameterizedTest
    @EnumSource
    void usesTheUrlAndTheSslBundle(Client client) throws Exception {
        try (var app = client.app()
                .withSslBundles()
                .set("spring.data.redis.url=rediss://localhost:" + TLS.tlsPort(), "spring.data.redis.ssl.bundle=redis")
                .set("spring.ssl.bundle.pem.redis.truststore.certificate="
                        + TLS.certificate().toUri())
                .start()) {
            assertExcludes(app, TLS.uri());
        }
    }

    @ParameterizedTest
    @EnumSource
    void usesTheSentinels(Client client) throws Exception {
        try (var app = client.app()
                .set("spring.data.redis.sentinel.master=" + RedisSentinel.NAME, "spring.data.redis.database=2")
                .set("spring.data.redis.sentinel.nodes="
                        + SENTINEL.sentinels().get(0).address())
                .start()) {
            assertExcludes(app, SENTINEL.uri().replace("#", "/2#"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void usesTheCluster(Client client) throws Exception {
        try (var app = client.app()
                .set("spring.data.redis.cluster.nodes=" + CLUSTER.nodes().get(0).address())
                .start()) {
            assertExcludes(app, CLUSTER.uri());
        }
    }

    @Test
    void doesNotAssumeLocalhostForAnUnknownClient() {
        assertThatThrownBy(Client.OTHER.app()::start).hasMessageContainingAll("bean factory", "Set baton.store");
    }

    @Test
    void doesNotAssumeLocalhostForAListOfReplicas() {
        var replicas = new RedisStaticMasterReplicaConfiguration("127.0.0.1", TLS.port());
        App app = App.of()
                .with(context -> context.registerBean(
                        LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(replicas)));

        assertThatThrownBy(app::start).hasMessageContainingAll("a list of replicas", "Set baton.store");
    }

    @Test
    void aMalformedUrlIsNotQuoted() {
        assertThatThrownBy(Client.OTHER.app().set("spring.data.redis.url=redis://:top secret@127.0.0.1")::start)
                .hasMessageContaining("spring.data.redis.url must have the form")
                .rootCause()
                .hasMessageNotContaining("secret");
    }
}
