package dev.baton.redis;

import dev.baton.redis.internal.connection.ClientSettings;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.redlock.RedlockStore;
import dev.baton.redis.internal.store.RedisStore;
import dev.baton.redis.internal.store.RestartableStore;
import dev.baton.redis.internal.topology.ClusterTopology;
import dev.baton.redis.internal.topology.SentinelTopology;
import dev.baton.redis.internal.topology.SingleServer;
import dev.baton.support.StoreUri.Address;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/**
 * Stores that reach Redis with an application's own Lettuce settings, for {@link
 * dev.baton.BatonBuilder#store(dev.baton.spi.StoreFactory)}.
 *
 * <p>Baton copies the client's TLS, socket, protocol and address settings, and opens its own connections on its own
 * thread, so that nothing the application does can hold up a renewal. The client is neither changed nor closed.
 */
public final class RedisStores {
    private static final int FEWEST_FOR_REDLOCK = 3;

    private RedisStores() {}

    /** Returns the store on one server, or on the primary that the URI's Sentinels watch. */
    public static RedisStoreFactory of(RedisClient client, RedisURI uri) {
        return new RedisStoreFactory(() -> ClientSettings.of(client), primaryAt(uri));
    }

    /** Returns the store on one server, or on the primary that the URI's Sentinels watch, for an application without a client. */
    public static RedisStoreFactory of(RedisURI uri, ClientOptions options) {
        return new RedisStoreFactory(() -> new ClientSettings(options, null), primaryAt(uri));
    }

    /** Returns the store on the Redis Cluster that these nodes belong to, for an application without a client. */
    public static RedisStoreFactory cluster(List<RedisURI> seeds, ClientOptions options) {
        return new RedisStoreFactory(() -> new ClientSettings(options, null), clusterAt(seeds));
    }

    /** Returns the store on the Redis Cluster that these nodes belong to. The first gives the login and TLS settings. */
    public static RedisStoreFactory cluster(AbstractRedisClient client, List<RedisURI> seeds) {
        return new RedisStoreFactory(() -> ClientSettings.of(client), clusterAt(seeds));
    }

    /**
     * Returns the store that needs a majority of these independent servers.
     *
     * @throws IllegalArgumentException if there are fewer than three, or one is listed twice
     */
    public static RedisStoreFactory redlock(RedisClient client, List<RedisURI> servers) {
        return new RedisStoreFactory(() -> ClientSettings.of(client), redlockAt(servers));
    }

    static Function<RedisRuntime, RestartableStore> primaryAt(RedisURI uri) {
        if (!uri.getSentinels().isEmpty()) {
            return runtime -> new RedisStore(runtime, (same, listener) -> new SentinelTopology(same, listener, uri));
        }
        requireHost(uri);
        return runtime ->
                new RedisStore(runtime, (same, listener) -> new SingleServer(same, listener, uri, "", info -> {}));
    }

    static Function<RedisRuntime, RestartableStore> clusterAt(List<RedisURI> seeds) {
        if (seeds.isEmpty()) {
            throw new IllegalArgumentException("A Redis Cluster needs the address of at least one node");
        }
        List<RedisURI> copy = seeds.stream().map(RedisStores::requireHost).toList();

        return runtime -> new RedisStore(runtime, (same, listener) -> new ClusterTopology(same, listener, copy));
    }

    static Function<RedisRuntime, RestartableStore> redlockAt(List<RedisURI> servers) {
        if (servers.size() < FEWEST_FOR_REDLOCK) {
            throw new IllegalArgumentException("Redlock needs at least three independent servers, but got "
                    + servers.size() + ". For one server, use redis://");
        }
        Set<Address> seen = new HashSet<>();
        for (RedisURI server : servers) {
            Address address = new Address(requireHost(server).getHost().toLowerCase(Locale.ROOT), server.getPort());
            if (!seen.add(address)) {
                throw new IllegalArgumentException(
                        "Redlock needs independent servers, but " + address + " is listed twice");
            }
        }
        List<RedisURI> copy = List.copyOf(servers);
        return runtime -> new RedlockStore(runtime, copy);
    }

    private static RedisURI requireHost(RedisURI uri) {
        if (uri.getHost() == null) {
            throw new IllegalArgumentException(
                    "Baton reaches Redis over TCP, so this RedisURI needs a host and a port");
        }
        return uri;
    }
}
