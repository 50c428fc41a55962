package dev.baton.redis.internal.store;

import dev.baton.redis.internal.connection.Connection;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.topology.Topology;
import dev.baton.redis.internal.topology.Topology.Route;
import dev.baton.spi.Cells;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** Keeps one subscription for each watched cell, on the server that has the cell now. */
final class CellWatches {
    private record Watched(int bucket, List<Runnable> watchers) {}

    private final RedisRuntime runtime;
    private final Topology topology;
    private final Map<String, Watched> byChannel = new HashMap<>();

    CellWatches(RedisRuntime runtime, Topology topology) {
        this.runtime = runtime;
        this.topology = topology;
    }

    /** Any thread may call this method. */
    Cells.Watch add(int bucket, String field, Runnable onChange) {
        String channel = topology.layout().channel(bucket, field);
        AtomicBoolean open = new AtomicBoolean(true);
        Runnable watcher = () -> {
            if (open.get()) {
                onChange.run();
            }
        };
        runtime.execute(() -> {
            Watched watched = byChannel.computeIfAbsent(channel, key -> new Watched(bucket, new ArrayList<>()));
            watched.watchers().add(watcher);
            subscribe(channel, watched);
        });
        return () -> {
            open.set(false);
            runtime.execute(() -> remove(channel, watcher));
        };
    }

    private void remove(String channel, Runnable watcher) {
        Watched watched = byChannel.get(channel);
        if (watched != null && watched.watchers.remove(watcher) && watched.watchers.isEmpty()) {
            byChannel.remove(channel);
            topology.endpoints().stream()
                    .map(Endpoint::connection)
                    .filter(Objects::nonNull)
                    .forEach(connection -> connection.subscriptions.remove(
                            channel, topology.layout().isSharded()));
        }
    }

    /** Returns false if the channel does not belong to a watched cell. */
    boolean notifyWatchers(String channel) {
        Watched watched = byChannel.get(channel);
        if (watched != null) {
            watched.watchers().forEach(Runnable::run);
        }
        return watched != null;
    }

    /** Restores subscriptions that were lost. If notifications are not available, this makes the watchers poll. */
    void resubscribe() {
        byChannel.forEach(this::subscribe);
    }

    private void subscribe(String channel, Watched watched) {
        Route route = topology.route(watched.bucket());
        Connection connection = route == null ? null : route.endpoint().connection();
        boolean sharded = topology.layout().isSharded();
        if (connection != null
                && (connection.subscriptions.add(channel, sharded) || !connection.subscriptions.areAvailable())) {
            connection.flush();
            notifyWatchers(channel); // The cell may have changed while nobody was listening.
        }
    }
}
