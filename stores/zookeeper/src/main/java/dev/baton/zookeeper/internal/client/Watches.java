package dev.baton.zookeeper.internal.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;

/** Watches znodes that need not exist, and sets each watch again after events, outages and new sessions. */
public final class Watches implements Watcher {
    private final Client client;
    private final Map<String, List<Runnable>> listeners = new HashMap<>();
    private final Set<String> lapsed = new HashSet<>();
    private int session;

    public Watches(Client client) {
        this.client = client;
    }

    /** Runs the listener, outside the monitor, whenever the znode may have changed. */
    public void add(String path, Runnable listener) {
        List<Runnable> others = listeners.computeIfAbsent(path, first -> new ArrayList<>());
        if (others.isEmpty()) {
            watch(path, false);
        }
        others.add(listener);
    }

    public void remove(String path, Runnable listener) {
        List<Runnable> all = listeners.get(path);
        if (all != null && all.remove(listener) && all.isEmpty()) {
            listeners.remove(path);
            client.znodes().unwatch(path);
        }
    }

    public void removeAll() {
        listeners.keySet().forEach(client.znodes()::unwatch);
        listeners.clear();
    }

    /** Sets again the watches that could not be set, or that ended with their session. */
    public void repair() {
        if (session != client.connection().session()) {
            session = client.connection().session();
            lapsed.addAll(listeners.keySet());
        }
        lapsed.stream().filter(listeners::containsKey).forEach(path -> watch(path, true));
        lapsed.clear();
    }

    @Override
    public void process(WatchedEvent event) {
        String path = event.getPath();
        if (path != null) {
            client.monitor().run(() -> {
                if (listeners.containsKey(path)) {
                    watch(path, true);
                }
            });
        }
    }

    /** Listeners are told only when the new watch is set, so that no change falls between their read and it. */
    private void watch(String path, boolean changed) {
        client.znodes().stat(path, this).whenComplete((stat, failure) -> {
            if (failure != null) {
                lapsed.add(path);
            } else if (changed) {
                List.copyOf(listeners.getOrDefault(path, List.of())).forEach(client.monitor()::outside);
            }
        });
    }
}
