package dev.baton.compare.servers;

import dev.baton.compare.Addresses;
import dev.baton.testkit.Scratch;
import dev.baton.testservers.Program;
import dev.baton.testservers.redis.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.zookeeper.Version;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.h2.tools.Server;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.support.JdbcUtils;

/** The servers of a comparison: those that were given, and private ones on loopback for the rest. */
public final class Servers implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    private final Deque<Runnable> stops = new ArrayDeque<>();
    private final Map<String, String> description = new LinkedHashMap<>();
    private final Addresses given;
    private final Addresses addresses;

    private Servers(Addresses given) throws IOException, InterruptedException, SQLException {
        this.given = given;
        description.put(
                "Machine",
                Runtime.getRuntime().availableProcessors() + " cores, " + System.getProperty("os.name") + " "
                        + System.getProperty("os.arch") + ", Java " + System.getProperty("java.version"));
        try {
            String jdbc = database(given.jdbc());
            String redis = redis(given.redis());
            String zookeeper = zookeeper(given.zookeeper());
            String preferred = Objects.requireNonNullElse(redis, "zookeeper://" + zookeeper);
            addresses =
                    new Addresses(jdbc, redis, zookeeper, Objects.requireNonNullElse(given.batonStore(), preferred));
        } catch (Exception e) {
            close();
            throw e;
        }
        // Only the scheme, since the rest may hold a password.
        description.put("Baton's store", String.valueOf(addresses.batonStore()).replaceFirst("(?s)(?<!^jdbc):.*", ""));
    }

    public static Servers start(Addresses given) throws IOException, InterruptedException, SQLException {
        return new Servers(given);
    }

    public Addresses addresses() {
        return addresses;
    }

    /** Returns those that the user named. */
    public Addresses given() {
        return given;
    }

    /** Returns what a reader needs to judge the figures. It names no host, user or password. */
    public Map<String, String> describe() {
        return description;
    }

    private String database(@Nullable String given) throws SQLException {
        String url = given == null ? startH2() : given;
        try (Connection connection = DriverManager.getConnection(url)) {
            DatabaseMetaData about = connection.getMetaData();
            String name = about.getDatabaseProductName() + " " + about.getDatabaseProductVersion();
            description.put("Database", name + (given == null ? ", in memory, in the buyers' JVM" : ""));
            return url;
        } catch (SQLException e) {
            throw new SQLException(
                    "Cannot use the database: " + String.valueOf(e.getMessage()).replace(url, "--jdbc"));
        }
    }

    private String startH2() throws SQLException {
        System.setProperty("h2.bindAddress", HOST);
        String database = "mem:" + UUID.randomUUID() + ";USER=shop;PASSWORD=" + UUID.randomUUID();
        // The server lets no client create a database. This one lasts as long as its first connection.
        Connection keeper = DriverManager.getConnection("jdbc:h2:" + database);
        stops.push(() -> JdbcUtils.closeConnection(keeper));
        Server server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
        stops.push(server::stop);
        return "jdbc:h2:tcp://" + HOST + ":" + server.getPort() + "/" + database;
    }

    private @Nullable String redis(@Nullable String given) {
        if (given == null && !Program.REDIS.isInstalled()) {
            return null;
        }
        String uri = given == null ? startRedis() : given;
        try (RedisClient client = RedisClient.create(uri)) {
            String version = client.connect().sync().info("server").replaceFirst("(?s).*?redis_version:(\\S+).*", "$1");
            description.put("Redis", version + (given == null ? ", saving nothing to disk" : ""));
            return uri;
        } catch (RedisException e) {
            throw new IllegalStateException(
                    "Cannot use Redis: "
                            + NestedExceptionUtils.getMostSpecificCause(e).getMessage(),
                    e);
        }
    }

    private String startRedis() {
        RedisServer server = RedisServer.start();
        stops.push(server::close);
        return server.uri();
    }

    private String zookeeper(@Nullable String given) throws IOException, InterruptedException {
        if (given != null) {
            description.put("ZooKeeper", "given by --zookeeper");
            return given;
        }
        File data = Scratch.directory("zookeeper").toFile();
        ServerCnxnFactory connections =
                ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        stops.push(connections::shutdown);
        connections.startup(new ZooKeeperServer(data, data, 2000));
        description.put("ZooKeeper", Version.getVersion().replaceFirst("-.*", "") + ", one server, in the buyers' JVM");
        return HOST + ":" + connections.getLocalPort();
    }

    @Override
    public void close() {
        while (!stops.isEmpty()) {
            stops.pop().run();
        }
    }
}
