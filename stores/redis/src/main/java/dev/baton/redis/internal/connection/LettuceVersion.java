package dev.baton.redis.internal.connection;

import dev.baton.StoreSetupException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.pubsub.api.async.RedisPubSubAsyncCommands;

/** What the application's version of Lettuce offers. A shaded jar has no version number, so public methods are looked up. */
public final class LettuceVersion {
    /** Lettuce has shard channels from version 6.4. */
    static final boolean HAS_SHARD_CHANNELS = has(RedisPubSubAsyncCommands.class, "ssubscribe", Object[].class);

    private LettuceVersion() {}

    public static void require() {
        if (!has(RedisURI.class, "getLibraryName")) {
            throw new StoreSetupException("Baton needs Lettuce 6.3 or later, but the application has an older version. "
                    + "Upgrade io.lettuce:lettuce-core");
        }
    }

    private static boolean has(Class<?> type, String method, Class<?>... parameters) {
        try {
            type.getMethod(method, parameters);
            return true;
        } catch (NoSuchMethodException absent) {
            return false;
        }
    }
}
