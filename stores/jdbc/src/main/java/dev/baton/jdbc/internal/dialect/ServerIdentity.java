package dev.baton.jdbc.internal.dialect;

/**
 * Tells one server from another, and one run of a server from the next.
 *
 * @param probe the value of {@link Syntax#serverProbe}
 * @param run changes at every restart and failover
 * @param history changes at a failover, which can lose commits, but not at a restart; empty if it is not known
 * @param wasReplica whether the server is known to have been a replica
 */
public record ServerIdentity(String probe, String run, String history, boolean wasReplica) {
    /** Stands for a database that has no replicas and loses no commit. */
    public static final ServerIdentity STANDALONE = new ServerIdentity("-", "-", "-", false);
}
