package dev.baton.benchmarks;

import dev.baton.Baton;
import dev.baton.support.Durations;
import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.sql.SqlServer;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The running servers of one lock store, and what their own statistics say. */
final class Site implements AutoCloseable {
    /** Commands inside scripts are in the statistics too, so only those that the clients themselves send are counted. */
    private static final Pattern REDIS_REQUESTS =
            Pattern.compile("cmdstat_(?:eval|evalsha|wait|[sp]?(?:un)?subscribe):calls=(\\d+)");

    final Backend backend;
    final Topology topology;

    private final @Nullable Duration guard;

    Site(Backend backend, @Nullable Duration guard) {
        this.backend = backend;
        this.guard = guard;
        topology = backend.start();
    }

    Baton connect() {
        return Baton.connect(forBaton(topology.uri()));
    }

    /** Returns one of this store's URIs with the options that only Baton takes. */
    String forBaton(String uri) {
        return guard == null || !backend.isRedis()
                ? uri
                : uri.replaceFirst("#|$", "?guard=" + Durations.format(guard) + "$0");
    }

    /** Returns the servers' running count of operations. Only a difference between two readings means anything. */
    long operations() {
        Server first = topology.servers().get(0);
        return switch (backend) {
            case ZOOKEEPER -> Long.parseLong(find("zk_packets_received\\s+(\\d+)", ask(first, "mntr")));
            case MARIADB ->
                Long.parseLong(
                        ask(
                                first,
                                "SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'QUESTIONS'"));
            // PostgreSQL's other counters reach its statistics seconds late.
            case POSTGRESQL -> Long.parseLong(ask(first, "SELECT pg_current_xact_id()"));
            default ->
                topology.servers().stream()
                        .flatMap(server -> REDIS_REQUESTS
                                .matcher(ask(server, "commandstats"))
                                .results())
                        .mapToLong(calls -> Long.parseLong(calls.group(1)))
                        .sum();
        };
    }

    /** Says what {@link #operations} counts. */
    String operationUnit() {
        return switch (backend) {
            case MARIADB -> "Statements";
            case POSTGRESQL -> "Write transactions";
            default -> "Requests";
        };
    }

    String version() {
        Server first = topology.servers().get(0);
        String text = ask(first, backend.isSql() ? "SELECT version()" : backend.isRedis() ? "server" : "srvr");
        return find("(\\d+(?:\\.\\d+)+)", text);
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
            return row.getString(1);
        } catch (SQLException e) {
            throw new IllegalStateException(server + " did not answer " + question, e);
        }
    }

    @Override
    public void close() {
        topology.close();
    }
}
