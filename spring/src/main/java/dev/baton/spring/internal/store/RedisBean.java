package dev.baton.spring.internal.store;

import dev.baton.redis.RedisStores;
import dev.baton.spi.StoreFactory;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConverters;
import org.springframework.util.ClassUtils;

/**
 * The application's Redis connection factory as a store. Baton opens its own connections, so it needs only the factory's
 * settings. Lettuce's and Jedis's factories tell theirs. For any other, they are read from {@link RedisProperties}.
 */
final class RedisBean {
    private RedisBean() {}

    static StoreFactory store(String name, Object bean, BeanFactory beans) {
        if (bean instanceof LettuceConnectionFactory lettuce) {
            return ofLettuce(name, lettuce);
        }
        RedisProperties properties = RedisProperties.of(beans.getBean(Environment.class));
        ClientOptions options = properties.clientOptions(beans);
        if (bean instanceof JedisConnectionFactory jedis) {
            return of(serversOf(jedis), jedis.isUseSsl(), options);
        }
        return of(properties.servers(name), properties.usesTls(), options);
    }

    private static RedisConfiguration serversOf(JedisConnectionFactory jedis) {
        if (jedis.isRedisSentinelAware()) {
            return Objects.requireNonNull(jedis.getSentinelConfiguration());
        }
        return Objects.requireNonNull(
                jedis.isRedisClusterAware() ? jedis.getClusterConfiguration() : jedis.getStandaloneConfiguration());
    }

    private static StoreFactory of(RedisConfiguration servers, boolean tls, ClientOptions options) {
        List<RedisURI> uris = urisOf(servers);
        withSentinels(uris).forEach(uri -> uri.setSsl(tls));
        return servers instanceof RedisClusterConfiguration
                ? RedisStores.cluster(uris, options)
                : RedisStores.of(uris.get(0), options);
    }

    private static StoreFactory ofLettuce(String name, LettuceConnectionFactory factory) {
        factory.start();
        AbstractRedisClient client = factory.getRequiredNativeClient();
        if (factory.getSocketConfiguration() != null || (client instanceof RedisClient plain && !hasAddress(plain))) {
            throw new IllegalStateException("The bean " + name + " has a list of replicas or a Unix socket. Baton needs"
                    + " the TCP address of the primary. " + StoreChoice.SET_URI);
        }
        RedisConfiguration servers = serversOf(factory);
        List<RedisURI> uris = urisOf(servers);
        LettuceClientConfiguration settings = factory.getClientConfiguration();
        for (RedisURI uri : withSentinels(uris)) {
            uri.setSsl(settings.isUseSsl());
            uri.setStartTls(settings.isStartTls());
            copyVerification(settings, uri);
        }
        settings.getRedisCredentialsProviderFactory().ifPresent(logins -> {
            uris.forEach(uri -> uri.setCredentialsProvider(logins.createCredentialsProvider(servers)));
            if (servers instanceof RedisSentinelConfiguration sentinels) {
                var login = logins.createSentinelCredentialsProvider(sentinels);
                uris.get(0).getSentinels().forEach(uri -> uri.setCredentialsProvider(login));
            }
        });
        return client instanceof RedisClient plain
                ? RedisStores.of(plain, uris.get(0))
                : RedisStores.cluster(client, uris);
    }

    /** Spring Data Redis 3.3 has no verify mode: it either verifies everything or nothing. */
    @SuppressWarnings("deprecation")
    private static void copyVerification(LettuceClientConfiguration settings, RedisURI uri) {
        if (ClassUtils.hasMethod(LettuceClientConfiguration.class, "getVerifyMode")) {
            uri.setVerifyPeer(settings.getVerifyMode());
        } else {
            uri.setVerifyPeer(settings.isVerifyPeer());
        }
    }

    /**
     * A factory with a fixed list of replicas reports localhost as its address, which would be the wrong server. The only
     * public sign of such a factory is that its client has no address to connect to.
     */
    private static boolean hasAddress(RedisClient client) {
        try {
            client.connect().close();
            return true;
        } catch (RedisException unreachable) {
            return true; // The store reports this when it connects.
        } catch (IllegalStateException noAddress) {
            return false;
        }
    }

    private static RedisConfiguration serversOf(LettuceConnectionFactory factory) {
        if (factory.isRedisSentinelAware()) {
            return Objects.requireNonNull(factory.getSentinelConfiguration());
        }
        if (factory.isClusterAware()) {
            return Objects.requireNonNull(factory.getClusterConfiguration());
        }
        // After some of the factory's constructors, only its own getters have the real values.
        var server = new RedisStandaloneConfiguration(factory.getHostName(), factory.getPort());
        server.setDatabase(factory.getDatabase());
        server.setUsername(factory.getStandaloneConfiguration().getUsername());
        server.setPassword(factory.getPassword());
        return server;
    }

    /** Returns a cluster's seeds, or else one URI. */
    private static List<RedisURI> urisOf(RedisConfiguration servers) {
        if (servers instanceof RedisClusterConfiguration cluster) {
            return cluster.getClusterNodes().stream()
                    .map(node -> uriOf(String.valueOf(node.getHost()), Objects.requireNonNull(node.getPort()), cluster))
                    .toList();
        }
        if (servers instanceof RedisSentinelConfiguration sentinels) {
            RedisURI uri = LettuceConverters.sentinelConfigurationToRedisURI(sentinels);
            uri.setDatabase(sentinels.getDatabase());
            return List.of(uri);
        }
        var server = (RedisStandaloneConfiguration) servers;
        RedisURI uri = uriOf(server.getHostName(), server.getPort(), server);
        uri.setDatabase(server.getDatabase());
        return List.of(uri);
    }

    private static RedisURI uriOf(String host, int port, RedisConfiguration.WithAuthentication login) {
        RedisURI.Builder uri = RedisURI.Builder.redis(host, port);
        String user = login.getUsername();
        login.getPassword().toOptional().ifPresent(password -> {
            if (user == null || user.isBlank()) {
                uri.withPassword(password);
            } else {
                uri.withAuthentication(user, password);
            }
        });
        return uri.build();
    }

    private static List<RedisURI> withSentinels(List<RedisURI> uris) {
        return Stream.concat(uris.stream(), uris.get(0).getSentinels().stream()).toList();
    }
}
