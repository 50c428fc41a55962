package dev.baton.testservers.records;

import dev.baton.testkit.Link;
import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;

/** Servers that elect a leader, which a test can kill, freeze or cut off. */
public interface Cluster extends Topology {

    /** Returns the leader, waiting until there is one. */
    Server leader();

    /**
     * Returns all that passes between a member and its peers. Stall it, and only clients still reach that member. The
     * cluster must have been started with peer proxies.
     */
    Link peersOf(Server member);

    /** Waits until every living server does its work again. */
    void awaitHealthy();
}
