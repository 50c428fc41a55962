package dev.baton.spring.internal.store;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.SslOptions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/** The {@code spring.data.redis} properties. Boot's own class for them has a different name in Boot 3 and Boot 4. */
public record RedisProperties(
        @Nullable String url,
        @Nullable String host,
        @Nullable Integer port,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue("0") int database,
        @DefaultValue Ssl ssl,
        @DefaultValue Sentinel sentinel,
        @DefaultValue Cluster cluster) {

    record Ssl(@Nullable Boolean enabled, @Nullable String bundle) {}

    record Sentinel(
            @Nullable String master,
            @DefaultValue List<String> nodes,
            @Nullable String username,
            @Nullable String password) {
        @Override
        public String toString() {
            return "Sentinel[" + nodes + "]";
        }
    }

    record Cluster(@DefaultValue List<String> nodes) {}

    static RedisProperties of(Environment environment) {
        return Binder.get(environment).bindOrCreate("spring.data.redis", RedisProperties.class);
    }

    boolean usesTls() {
        return (url != null && url.strip().startsWith("rediss:"))
                || Objects.requireNonNullElse(ssl.enabled, StringUtils.hasText(ssl.bundle));
    }

    ClientOptions clientOptions(BeanFactory beans) {
        if (ssl.bundle == null || ssl.bundle.isBlank()) {
            return ClientOptions.create();
        }
        SslBundle bundle = beans.getBean(SslBundles.class).getBundle(ssl.bundle);
        SslOptions.Builder tls = SslOptions.builder()
                .keyManager(bundle.getManagers().getKeyManagerFactory())
                .trustManager(bundle.getManagers().getTrustManagerFactory());
        Optional.ofNullable(bundle.getOptions().getCiphers()).ifPresent(tls::cipherSuites);
        Optional.ofNullable(bundle.getOptions().getEnabledProtocols()).ifPresent(tls::protocols);
        return ClientOptions.builder().sslOptions(tls.build()).build();
    }

    /** Returns the servers by Boot's own order of preference: Sentinel, Cluster, the URL, and then host and port. */
    RedisConfiguration servers(String beanName) {
        if (sentinel.master != null) {
            var sentinels = new RedisSentinelConfiguration(sentinel.master, new LinkedHashSet<>(sentinel.nodes));
            sentinels.setSentinelUsername(sentinel.username);
            sentinels.setSentinelPassword(sentinel.password);
            sentinels.setDatabase(database);
            return withLogin(sentinels);
        }
        if (!cluster.nodes.isEmpty()) {
            return withLogin(new RedisClusterConfiguration(cluster.nodes));
        }
        if (url != null) {
            return parse(url);
        }
        // The client may have its address from somewhere else. With localhost, each machine would have its own locks.
        Assert.state(
                host != null || port != null,
                "Baton cannot read the address of the bean " + beanName + ", and spring.data.redis gives none. "
                        + StoreChoice.SET_URI + ", or set spring.data.redis.host");
        var server = new RedisStandaloneConfiguration(
                Objects.requireNonNullElse(host, "localhost"), Objects.requireNonNullElse(port, 6379));
        server.setDatabase(database);
        return withLogin(server);
    }

    @SuppressWarnings("UnusedException") // The parser's message quotes the URL, with its password.
    private static RedisConfiguration parse(String url) {
        try {
            return LettuceConnectionFactory.createRedisConfiguration(url.strip());
        } catch (IllegalArgumentException malformed) {
            throw new IllegalArgumentException(
                    "spring.data.redis.url must have the form redis://user:password@host:port");
        }
    }

    private <C extends RedisConfiguration.WithAuthentication> C withLogin(C servers) {
        servers.setUsername(username);
        servers.setPassword(password);
        return servers;
    }

    /** Leaves out the passwords. */
    @Override
    public String toString() {
        return "RedisProperties[" + host + "]";
    }
}
