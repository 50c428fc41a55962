package dev.baton.benchmarks;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.support.Durations;
import dev.baton.testkit.Child;
import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Program;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.sql.PostgresServer;
import dev.baton.testservers.sql.SqlServer;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The running servers of one lock store, and what their own statistics say. */
public final class RunningStore implements AutoCloseable {
    /** Commands inside scripts are in the statistics too, so only those that the clients themselves send are counted. */
    private static final Pattern REDIS_REQUESTS =
            Pattern.compile("cmdstat_(?:eval|evalsha|wait|[sp]?(?:un)?subscribe):calls=(\\d+)");

    public final StoreKind kind;
    public final Topology topology;

    private final @Nullable Duration guard;

    public RunningStore(StoreKind kind, @Nullable Duration guard) {
        this.kind = kind;
        this.guard = guard;
        topology = kind.start();
    }

    public Baton connect() {
        return builder().connect();
    }

    public BatonBuilder builder() {
        return Baton.builder().store(forBaton(topology.uri()));
    }

    /** Returns one of this store's URIs with the options that only Baton takes. */
    String forBaton(String uri) {
        if (kind == StoreKind.KUBERNETES) {
            return uri + "&qps=2000"; // The default is low, to protect a shared cluster.
        }
        return guard == null || !kind.isRedis()
                ? uri
                : uri.replaceFirst("#|$", "?guard=" + Durations.format(guard) + "$0");
    }

    /** Returns the servers' running count of operations. Only a difference between two readings means anything. */
    long operations() {
        Server first = topology.servers().get(0);
        return switch (kind) {
            case ZOOKEEPER -> Long.parseLong(find("zk_packets_received\\s+(\\d+)", ask(first, "mntr")));
            case MARIADB, MYSQL -> Long.parseLong(ask(first, "SHOW GLOBAL STATUS LIKE 'Questions'"));
            // PostgreSQL's other counters reach its statistics seconds late.
            case POSTGRESQL -> Long.parseLong(ask(first, "SELECT pg_current_xact_id()"));
            case MONGODB, ETCD, KUBERNETES -> 0;
            default ->
                topology.servers().stream()
                        .flatMap(server -> REDIS_REQUESTS
                                .matcher(ask(server, "commandstats"))
                                .results())
                        .mapToLong(calls -> Long.parseLong(calls.group(1)))
                        .sum();
        };
    }

    /** Makes each flush of PostgreSQL's log take 10 ms longer, as on a slow disk or with a distant standby. */
    void delayCommits(boolean delay) {
        if (topology instanceof PostgresServer server) {
            server.execute(
                    "ALTER SYSTEM SET commit_siblings = 0",
                    "ALTER SYSTEM SET commit_delay = " + (delay ? 10_000 : 0),
                    "SELECT pg_reload_conf()");
        }
    }

    /** Says what {@link #operations} counts. */
    String operationUnit() {
        return switch (kind) {
            case MARIADB, MYSQL -> "Statements";
            case POSTGRESQL -> "Write transactions";
            default -> "Requests";
        };
    }

    String version() {
        Server first = topology.servers().get(0);
        String text = switch (kind) {
            case MONGODB -> versionOf(Program.MONGODB);
            case ETCD -> versionOf(Program.ETCD);
            case KUBERNETES -> versionOf(Program.KUBE_APISERVER);
            case ZOOKEEPER -> ask(first, "srvr");
            default -> ask(first, kind.isSql() ? "SELECT version()" : "server");
        };
        return find("(\\d+(?:\\.\\d+)+)", text);
    }

    private static String versionOf(Program program) {
        return Child.run(List.of(program.path(), "--version"));
    }

    private static String find(String pattern, String text) {
        MatchResult found =
                Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow();
        return found.group(1);
    }

    private static String ask(Server server, String question) {
        if (server instanceof RedisServer redis) {
            return redis.call("INFO", question);
        }
        if (server instanceof ZooKeeperServer zooKeeper) {
            return zooKeeper.ask(question);
        }
        try (Connection connection = ((SqlServer) server).connect();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(question)) {
            row.next();
            return row.getString(row.getMetaData().getColumnCount());
        } catch (SQLException e) {
            throw new IllegalStateException(server + " did not answer " + question, e);
        }
    }

    @Override
    public void close() {
        topology.close();
    }
}
