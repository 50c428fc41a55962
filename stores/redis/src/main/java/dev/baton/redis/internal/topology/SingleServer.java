package dev.baton.redis.internal.topology;

import dev.baton.StoreUnavailableException;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.ServerInfo;
import io.lettuce.core.RedisURI;
import java.util.List;
import java.util.function.Consumer;

/** A fixed address. Nobody can say that its server was replaced, so any server that answers there as a primary counts. */
public final class SingleServer implements Topology {
    private final KeyLayout layout;
    private final Endpoint endpoint;
    private final String note;
    private boolean hasBeenPrimary;

    public SingleServer(
            RedisRuntime runtime, Listener listener, RedisURI uri, String note, Consumer<ServerInfo> furtherCheck) {
        this.note = note;
        layout = KeyLayout.single(runtime.context.namespace());
        endpoint = new Endpoint(runtime, Endpoint.addressOf(uri), uri, listener, furtherCheck.andThen(this::check));
    }

    private void check(ServerInfo info) {
        if (info.isReplica() && hasBeenPrimary) {
            // A hosted service is failing over. The address will soon lead to the new primary, so waiting helps.
            throw new StoreUnavailableException(info.role().detail());
        }
        ServerInfo.require(info.role());
        info.requireSafe();
        hasBeenPrimary = true;
    }

    @Override
    public KeyLayout layout() {
        return layout;
    }

    @Override
    public Route route(int bucket) {
        return new Route(endpoint, System.nanoTime());
    }

    @Override
    public String note() {
        return note;
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(endpoint);
    }
}
