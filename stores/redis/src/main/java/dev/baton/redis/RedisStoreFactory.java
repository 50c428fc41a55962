package dev.baton.redis;

import dev.baton.redis.internal.connection.ClientSettings;
import dev.baton.redis.internal.connection.Guard;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreFactory;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;

/** A Redis store that is ready to be opened. It is immutable. */
public final class RedisStoreFactory implements StoreFactory {

    private final Supplier<ClientSettings> settings;
    private final Function<RedisRuntime, Store> opener;
    private final Guard guard;

    RedisStoreFactory(Supplier<ClientSettings> settings, Function<RedisRuntime, Store> opener, Guard guard) {
        this.settings = settings;
        this.opener = opener;
        this.guard = guard;
    }

    /**
     * Returns this store with another guard time, from 500 ms to an hour; the default is 10 s. A server that may have
     * forgotten claims grants nothing for that long, and no hold outlasts its last renewal by more. All clients of a
     * namespace must use the same.
     */
    public RedisStoreFactory withGuard(Duration time) {
        return new RedisStoreFactory(settings, opener, Guard.of(time));
    }

    /** Returns this store with no guard, for tests: a restart, flush or failover can then let two holders in. */
    public RedisStoreFactory unsafeWithoutGuard() {
        return new RedisStoreFactory(settings, opener, Guard.OFF);
    }

    @Override
    public Store open(StoreContext context) {
        return opener.apply(new RedisRuntime(context, guard, settings.get()));
    }
}
