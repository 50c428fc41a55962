package dev.baton.redis;

import dev.baton.redis.internal.connection.ClientSettings;
import dev.baton.redis.internal.connection.Guard;
import dev.baton.redis.internal.connection.LettuceVersion;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.store.RestartableStore;
import dev.baton.redis.internal.store.RestartingStore;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreFactory;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;

/** A Redis store that is ready to be opened. It is immutable. */
public final class RedisStoreFactory implements StoreFactory {
    private final Supplier<ClientSettings> settings;
    private final Function<RedisRuntime, RestartableStore> stores;
    private final Guard guard;

    RedisStoreFactory(Supplier<ClientSettings> settings, Function<RedisRuntime, RestartableStore> stores) {
        this(settings, stores, Guard.DEFAULT);
    }

    private RedisStoreFactory(
            Supplier<ClientSettings> settings, Function<RedisRuntime, RestartableStore> stores, Guard guard) {
        this.settings = settings;
        this.stores = stores;
        this.guard = guard;
    }

    /**
     * Returns this store with another guard time, from 500 ms to an hour. The default is 10 s. A server that may have
     * forgotten claims grants nothing for that long, and no hold is valid for longer after its last renewal. All clients
     * of a namespace must use the same guard time.
     */
    public RedisStoreFactory withGuard(Duration time) {
        return new RedisStoreFactory(settings, stores, guard.withTime(time));
    }

    /** Returns this store with no guard, for tests. A restart, flush or failover can then let two holders in. */
    public RedisStoreFactory unsafeWithoutGuard() {
        return new RedisStoreFactory(settings, stores, new Guard(Duration.ZERO, guard.coversFailover()));
    }

    /**
     * Returns this store for a hosted Redis that hides {@code INFO} from scripts. The guard still covers a flush, an
     * eviction and an empty restart. A failover, or a restart from older data, can let two holders in. All clients of a
     * namespace must make the same choice.
     */
    public RedisStoreFactory unsafeWithUnguardedFailover() {
        return new RedisStoreFactory(settings, stores, new Guard(guard.time(), false));
    }

    @Override
    public Store open(StoreContext context) {
        LettuceVersion.require();
        ClientSettings chosen = settings.get();
        return new RestartingStore(() -> new RedisRuntime(context, guard, chosen), stores);
    }
}
