package dev.baton.redis.internal.connection;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.resource.ClientResources;
import java.util.function.UnaryOperator;

/** How to reach servers: TLS, sockets, protocol and name resolution. */
public record ClientSettings(ClientOptions options, UnaryOperator<ClientResources.Builder> resources) {
    public static ClientSettings of(ClientOptions options) {
        return new ClientSettings(options, UnaryOperator.identity());
    }

    /** Copies an application's settings but shares no thread with it, so its blocked event loop cannot stop renewals. */
    public static ClientSettings copiedFrom(AbstractRedisClient client) {
        ClientResources theirs = client.getResources();
        return new ClientSettings(
                client.getOptions(),
                ours -> ours.socketAddressResolver(theirs.socketAddressResolver())
                        .addressResolverGroup(theirs.addressResolverGroup())
                        .nettyCustomizer(theirs.nettyCustomizer()));
    }
}
