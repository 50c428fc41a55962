package dev.baton.torture.faults;

import dev.baton.testkit.servers.Topology;
import java.util.List;

/**
 * The running servers of one run.
 *
 * @param resource holds the fenced counter. Workers reach it directly, so that one cut off from the store can still write
 * @param faults what can happen to the store's servers
 * @param awaitHealthy returns once the servers have recovered from a fault that has ended
 */
public record Servers(Topology store, Topology resource, List<Fault> faults, Runnable awaitHealthy)
        implements AutoCloseable {

    @Override
    public void close() {
        store.close();
        resource.close();
    }
}
