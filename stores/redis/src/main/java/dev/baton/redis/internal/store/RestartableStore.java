package dev.baton.redis.internal.store;

import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.spi.Store;

/** A store that runs on one {@link RedisRuntime}, and can be built again on another. */
public interface RestartableStore extends Store {
    /** Blocks until the store may grant. */
    void awaitStartup();

    /** Returns a new store for the same client, which connects when it is first used. Does not block. */
    RestartableStore restartOn(RedisRuntime runtime);
}
