/** Locks on Redis and Valkey. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"
}) // Lettuce has a module name, but no descriptor.
module dev.baton.redis {
    requires transitive dev.baton;
    requires transitive lettuce.core;
    requires io.netty.common;
    requires io.netty.transport;
    requires io.netty.transport.unix.common;
    // Lettuce needs these, and cannot say so without a descriptor.
    requires io.netty.handler;
    requires io.netty.resolver.dns;

    exports dev.baton.redis;

    provides dev.baton.spi.StoreProvider with
            dev.baton.redis.RedisStoreProvider;
}
