package dev.baton.jdbc.internal.connection;

import dev.baton.StoreSetupException;
import dev.baton.spi.StoreContext;
import dev.baton.support.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;

/** Opens connections through the driver of a JDBC URL. Options in the URL override the defaults that are set here. */
public final class UrlConnections implements ConnectionSource {
    private static final int H2_NO_SUCH_DATABASE = 90_146;

    private final boolean lookOnly;
    /** Without a timeout, a driver waits for ever on a server that accepts the connection and then says nothing. */
    private final long timeoutSeconds;

    private volatile JdbcUrl url;

    public UrlConnections(JdbcUrl url, StoreContext context) {
        this.url = url;
        this.lookOnly = context.lookOnly();
        this.timeoutSeconds = Math.max(3, context.requestTimeout().toSeconds());
    }

    @Override
    public Connection connect() throws SQLException {
        return switch (url.kind()) {
            case "h2" -> openH2();
            case "sqlite" -> open(sqliteTarget(), Map.of());
            case "postgresql" -> openServer(timeoutSeconds, Map.of());
            // The server limits the prepared statements of all its sessions together, so the cache is small.
            case "mariadb" ->
                openServer(timeoutSeconds * 1000, Map.of("useServerPrepStmts", true, "prepStmtCacheSize", 32));
            default -> openServer(timeoutSeconds * 1000, Map.of("allowMultiQueries", true, "failOverReadOnly", false));
        };
    }

    private Connection openServer(long timeout, Map<String, Object> options) throws SQLException {
        Map<String, Object> defaults = new HashMap<>(options);
        defaults.putAll(Map.of("connectTimeout", timeout, "socketTimeout", timeout));
        return open(url.rest(), defaults);
    }

    /** Most drivers prefer the first host that answers, whatever its role. */
    @Override
    public synchronized boolean skipServer(int failures) {
        url = url.withFirstHostLast();
        return failures < url.hosts().size();
    }

    /** Looking must not create the database, so an empty one in memory stands in for it. */
    private Connection openH2() throws SQLException {
        String options = url.rest().toUpperCase(Locale.ROOT);
        String target =
                url.rest() + (options.contains(";NETWORK_TIMEOUT=") ? "" : ";NETWORK_TIMEOUT=" + timeoutSeconds * 1000);
        if (!lookOnly || options.contains(";IFEXISTS=")) {
            return open(target, Map.of());
        }
        try {
            return open(target, Map.of("IFEXISTS", true));
        } catch (SQLException e) {
            if (e.getErrorCode() != H2_NO_SUCH_DATABASE) {
                throw e;
            }
            return open("mem:", Map.of());
        }
    }

    /**
     * If a plain path does not exist, the driver tests it by creating the file and deleting it again. That can delete the
     * file of a process that starts at the same time. The driver does not test a {@code file:} URI.
     */
    private String sqliteTarget() {
        String path = url.rest().split("\\?", 2)[0];
        if (path.isEmpty() || path.startsWith(":") || path.startsWith("file:")) {
            return url.rest();
        }
        Path file = Path.of(path).toAbsolutePath();
        if (Files.isDirectory(file) || !Files.isDirectory(file.resolveSibling("."))) {
            throw new StoreSetupException("The SQLite database " + Names.quote(file.toString())
                    + " must be a file in a directory that exists.");
        }
        return lookOnly && Files.notExists(file)
                ? ":memory:"
                : file.toUri() + url.rest().substring(path.length());
    }

    private Connection open(String target, Map<String, Object> defaults) throws SQLException {
        Properties properties = new Properties();
        defaults.forEach((name, value) -> properties.setProperty(name, value.toString()));
        String whole = "jdbc:" + url.kind() + ":" + target;
        Driver driver;
        try {
            driver = DriverManager.getDriver(whole);
        } catch (SQLException e) {
            throw new StoreSetupException(
                    "No JDBC driver accepts this " + url + ": URL. Add " + url.driverArtifact()
                            + " to the class path. If it is there, check the form of the URL.",
                    e);
        }
        return driver.connect(whole, properties);
    }
}
