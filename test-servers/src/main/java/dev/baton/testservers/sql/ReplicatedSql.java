package dev.baton.testservers.sql;

import dev.baton.testkit.FaultProxy;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Program;
import java.util.List;

/**
 * A primary with one asynchronous replica. A failover that loses commits takes these steps: {@link #stallReplication},
 * kill the {@link #primary}, {@link #promoteReplica}, and later {@link #rejoin}.
 */
public abstract class ReplicatedSql implements Topology {
    private final List<? extends SqlServer> servers;
    private volatile int primaryIndex;
    /** Carries the replication stream. */
    private volatile FaultProxy stream;

    ReplicatedSql(List<? extends SqlServer> servers) {
        this.servers = servers;
        this.stream = FaultProxy.to(servers.get(0).port());
    }

    public static ReplicatedSql startPostgres() {
        return started(new ReplicatedPostgres(List.of(PostgresServer.start(), PostgresServer.unstarted())));
    }

    public static ReplicatedSql startMariaDb() {
        return started(new ReplicatedMySql(Program.MARIADB, MySqlServer.startPair(Program.MARIADB)));
    }

    /** Starts MySQL, which is optional, and cannot {@link #rejoin}. */
    public static ReplicatedSql startMySql() {
        return started(new ReplicatedMySql(Program.MYSQL, MySqlServer.startPair(Program.MYSQL)));
    }

    private static ReplicatedSql started(ReplicatedSql pair) {
        try {
            pair.startReplica(pair.stream.port());
            return pair;
        } catch (RuntimeException e) {
            pair.close();
            throw e;
        }
    }

    /** Makes the empty replica follow the primary, which it reaches on this port. */
    abstract void startReplica(int port);

    /** Replaces the replica's data with the primary's, and makes it follow the primary on this port. */
    abstract void rebuildReplica(int port);

    abstract void promote();

    /** Waits until the replica has applied all that the primary has committed so far. */
    public abstract void awaitReplica();

    /**
     * Takes out Baton's pause after a failover, so that a test can show what the pause prevents. It adds a trigger to
     * Baton's tables, so call it after a client has created them.
     */
    public abstract void disableGuard();

    /** Returns a URL that lists both servers, so that a client finds whichever is the primary. */
    @Override
    public abstract String uri();

    @Override
    public List<? extends SqlServer> servers() {
        return servers;
    }

    public SqlServer primary() {
        return servers.get(primaryIndex);
    }

    /** Returns the other server. Between a promotion and {@link #rejoin}, that is the old primary. */
    public SqlServer replica() {
        return servers.get(1 - primaryIndex);
    }

    /** Keeps all further commits from reaching the replica. */
    public void stallReplication() {
        stream.stall();
    }

    public void resumeReplication() {
        stream.resume();
    }

    /** Makes the replica the primary, with the commits that it has received. The old primary is left as it is. */
    public synchronized void promoteReplica() {
        stream.close();
        promote();
        primaryIndex = 1 - primaryIndex;
    }

    /** Brings the old primary back as a replica, whether or not it is running, and waits until it has caught up. */
    public void rejoin() {
        stream.close();
        stream = FaultProxy.to(primary().port());
        rebuildReplica(stream.port());
        awaitReplica();
    }

    @Override
    public void close() {
        stream.close();
        Topology.super.close();
    }
}
