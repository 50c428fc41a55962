package dev.baton.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.jdbc.internal.schema.Tables;
import dev.baton.jdbc.internal.sql.Table;
import dev.baton.testkit.Scratch;
import dev.baton.testservers.sql.H2Server;
import dev.baton.testservers.sql.MySqlServer;
import dev.baton.testservers.sql.ReplicatedSql;
import dev.baton.testservers.sql.SqlServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Assertions;

/** An empty database for one test, and whatever that test opens, which ends with it. */
final class Sandbox implements AutoCloseable {
    static final Duration LEASE = Duration.ofSeconds(3);
    static final Duration LONG_LEASE = Duration.ofSeconds(90);
    private static final AtomicInteger COUNT = new AtomicInteger();

    /** Null on SQLite. */
    final SqlServer server;
    /** The last part of the names of this database's DDL files. */
    final String dialect;

    final String name;
    final String url;
    private final BinaryOperator<String> urlAs;
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

    private Sandbox(SqlServer server, String dialect, String name, BinaryOperator<String> urlAs) {
        this.server = server;
        this.dialect = dialect;
        this.name = name;
        this.urlAs = urlAs;
        this.url = urlAs(SqlServer.USER, SqlServer.PASSWORD);
    }

    static Sandbox sqlite() {
        String file = Scratch.directory("sqlite").resolve("locks.db").toString();
        return new Sandbox(null, "sqlite", file, (user, password) -> "jdbc:sqlite:" + file);
    }

    static Sandbox on(SqlServer server) {
        String name = "sandbox" + COUNT.incrementAndGet();
        if (server instanceof H2Server) {
            return new Sandbox(server, "h2", name, (user, password) -> server.uri(name, user, password));
        }
        server.execute("CREATE SCHEMA " + name);
        return server instanceof MySqlServer
                ? new Sandbox(server, "mysql", name, (user, password) -> server.uri(name, user, password))
                : new Sandbox(
                        server,
                        "postgresql",
                        name,
                        (user, password) -> server.uri(SqlServer.DATABASE, user, password) + "&currentSchema=" + name);
    }

    /** Returns a whole PostgreSQL database, with a URL that names no schema. */
    static Sandbox database(SqlServer server) {
        String name = "sandbox" + COUNT.incrementAndGet();
        server.execute("CREATE DATABASE " + name);
        return new Sandbox(server, "postgresql", name, (user, password) -> server.uri(name, user, password));
    }

    /** Returns the default database of a primary and its replica. */
    static Sandbox on(ReplicatedSql pair) {
        Sandbox db = new Sandbox(
                pair.primary(),
                pair.primary() instanceof MySqlServer ? "mysql" : "postgresql",
                "plain_user",
                (user, password) -> pair.uri()
                        .replace(
                                "user=baton&password=" + SqlServer.PASSWORD, "user=" + user + "&password=" + password));
        db.closeLater(pair);
        return db;
    }

    String urlAs(String user, String password) {
        return urlAs.apply(user, password);
    }

    BatonBuilder builder() {
        return builder(url);
    }

    /** Returns settings that leave room for a loaded machine. */
    static BatonBuilder builder(String url) {
        return Baton.builder()
                .store(url)
                .lease(LONG_LEASE)
                .requestTimeout(Duration.ofSeconds(15))
                .shutdownGrace(Duration.ZERO);
    }

    Baton connect() {
        return connect(builder());
    }

    Baton connect(BatonBuilder builder) {
        return closeLater(builder.connect());
    }

    HikariDataSource pool(int size) {
        HikariDataSource pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(0);
        if (server == null) {
            pool.setConnectionInitSql("PRAGMA busy_timeout = 30000");
        }
        return pool;
    }

    Connection open() throws SQLException {
        Connection connection = closeLater(DriverManager.getConnection(url));
        if (dialect.equals("sqlite") || dialect.equals("h2")) {
            execute(connection, server == null ? "PRAGMA busy_timeout = 30000" : "SET LOCK_TIMEOUT 30000");
        }
        return connection;
    }

    void execute(String... statements) throws SQLException {
        try (Connection connection = open()) {
            for (String sql : statements) {
                execute(connection, sql);
            }
        }
    }

    long number(String query) throws SQLException {
        try (Connection connection = open()) {
            return number(connection, query);
        }
    }

    /** Runs the shipped DDL file. */
    void createTables() throws SQLException {
        execute(Tables.statementsOf(Tables.read("dev/baton/jdbc/store-" + dialect + ".sql"))
                .toArray(String[]::new));
    }

    /** Creates the tables as Baton 0.1.0 did. */
    void createLoggedTables() throws SQLException {
        createTables();
        if (dialect.equals("postgresql")) {
            execute("ALTER TABLE baton_claim SET LOGGED");
        }
    }

    void dropTables() throws SQLException {
        execute(Table.ALL.stream().map(table -> "DROP TABLE " + table.name()).toArray(String[]::new));
    }

    long countClaims() throws SQLException {
        return number("SELECT COUNT(*) FROM baton_claim WHERE id <> 'marker'");
    }

    /** Creates a user who may connect and nothing else, and returns its URL. */
    String createUser() throws SQLException {
        String password = "'password-of-" + name + "'";
        List<String> statements = switch (dialect) {
            case "h2" ->
                List.of("CREATE USER " + name + " PASSWORD " + password, "SET WRITE_DELAY 0", "SET DB_CLOSE_DELAY -1");
            case "mysql" ->
                List.of(
                        "CREATE USER " + name + " IDENTIFIED BY " + password,
                        "GRANT SELECT ON " + schema() + ".* TO " + name);
            default ->
                List.of(
                        "CREATE USER " + name + " PASSWORD " + password,
                        "GRANT USAGE ON SCHEMA " + schema() + " TO " + name);
        };
        execute(statements.toArray(String[]::new));
        return urlAs(name, "password-of-" + name);
    }

    private String schema() throws SQLException {
        try (Connection connection = open()) {
            return dialect.equals("mysql") ? connection.getCatalog() : connection.getSchema();
        }
    }

    void grant(String rights) throws SQLException {
        execute(Table.ALL.stream()
                .map(table -> "GRANT " + rights + " ON " + table.name() + " TO " + name)
                .toArray(String[]::new));
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static long number(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            rows.next();
            return rows.getLong(1);
        }
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        resources.push(resource);
        return resource;
    }

    @Override
    public void close() {
        Assertions.assertAll(resources.stream().map(resource -> resource::close));
    }
}
