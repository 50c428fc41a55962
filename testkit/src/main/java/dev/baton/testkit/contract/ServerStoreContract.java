package dev.baton.testkit.contract;

import dev.baton.testkit.servers.Topology;

/** The whole contract, for a store that is reached over a network. It adds tests with network faults. */
public abstract class ServerStoreContract extends EmbeddedStoreContract implements NetworkSuite {

    /** Returns the servers that {@link #uri()} leads to. */
    protected abstract Topology servers();

    @Override
    public final Topology topology() {
        return servers();
    }
}
