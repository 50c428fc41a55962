package dev.baton.redis.internal.connection;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import org.jspecify.annotations.Nullable;

/**
 * How to reach servers: TLS, sockets, protocol and name resolution.
 *
 * @param resources the application's, if it has a client
 */
public record ClientSettings(
        ClientOptions options, @Nullable ClientResources resources) {
    public static ClientSettings of(AbstractRedisClient client) {
        return new ClientSettings(client.getOptions(), client.getResources());
    }

    /** Copies the application's settings but none of its threads, so its blocked event loop cannot stop renewals. */
    ClientResources.Builder newResources() {
        ClientResources.Builder ours = ClientResources.builder();
        return resources == null
                ? ours
                : ours.socketAddressResolver(resources.socketAddressResolver())
                        .addressResolverGroup(resources.addressResolverGroup());
    }

    NettyCustomizer customizer() {
        return resources == null ? new NettyCustomizer() {} : resources.nettyCustomizer();
    }
}
