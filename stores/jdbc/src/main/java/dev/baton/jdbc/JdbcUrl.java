package dev.baton.jdbc;

import dev.baton.StoreSetupException;
import dev.baton.spi.StoreContext;
import dev.baton.support.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL of a supported database. Its options are the driver's business.
 *
 * @param kind the part between the first two colons, in lower case
 * @param rest what follows the second colon
 */
record JdbcUrl(String kind, String rest) {
    private static final Map<String, String> DRIVERS = Map.of(
            "postgresql", "org.postgresql:postgresql",
            "mysql", "com.mysql:mysql-connector-j",
            "mariadb", "org.mariadb.jdbc:mariadb-java-client",
            "h2", "com.h2database:h2",
            "sqlite", "org.xerial:sqlite-jdbc");
    private static final Pattern FORM = Pattern.compile("jdbc:([A-Za-z0-9-]{1,32}):(.*)", Pattern.DOTALL);
    private static final Pattern POSTGRES = Pattern.compile("(//[^/?@]*/|//$)?[^/?@]*(\\?.*)?");
    private static final Pattern FIRST_OPTION = Pattern.compile("\\?[\\w.&-]*=");
    /** MySQL's driver takes user:password@host, but cuts the password at any of these characters. */
    private static final Pattern CUT_PASSWORD =
            Pattern.compile("[^/]*//([^@]*,[^@]*|.*[/?#].*|.*@[^,]*)@.*", Pattern.DOTALL);
    /** A password whose start stands where the port should, and whose rest passes for a path or for options. */
    private static final Pattern PASSWORD_AS_PORT =
            Pattern.compile("[^/]*//[^/?:\\[(]*:(?!\\d+[/?,])[^@/?]*[/?].*@.*", Pattern.DOTALL);

    private static final int MAX_LENGTH = 8192;
    private static final int H2_NO_SUCH_DATABASE = 90_146;

    static JdbcUrl parse(String url) {
        if (url.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("A JDBC URL must be at most " + MAX_LENGTH + " characters long");
        }
        Matcher parts = FORM.matcher(url);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "A JDBC URL must look like jdbc:postgresql://host:5432/database or jdbc:sqlite:locks.db");
        }
        String kind = parts.group(1).toLowerCase(Locale.ROOT);
        String rest = parts.group(2);
        if (!DRIVERS.containsKey(kind)) {
            throw new IllegalArgumentException("Baton does not support jdbc:" + kind + ": URLs, only jdbc:postgresql:, "
                    + "jdbc:mysql:, jdbc:mariadb:, jdbc:h2: and jdbc:sqlite:");
        }
        if (wouldShowPassword(kind, rest)) {
            throw new IllegalArgumentException(
                    "The JDBC URL must look like jdbc:" + kind + "://host:port/database?user=...&password=...");
        }
        return new JdbcUrl(kind, rest);
    }

    /** Tells whether the driver would misread the URL, and log or quote some of a password as a host or a port. */
    private static boolean wouldShowPassword(String kind, String rest) {
        String address = FIRST_OPTION.split(rest, 2)[0];
        boolean asPort = PASSWORD_AS_PORT.matcher(rest).matches();
        return switch (kind) {
            case "postgresql" ->
                asPort || address.contains("@") || !POSTGRES.matcher(rest).matches();
            case "mariadb" -> asPort || address.contains("@");
            case "mysql" -> asPort || CUT_PASSWORD.matcher(address).matches();
            default -> false;
        };
    }

    Connection connect(StoreContext context) throws SQLException {
        // Without these, a driver waits for ever on a server that accepts the connection and then says nothing.
        long seconds = Math.max(3, context.requestTimeout().toSeconds());
        return switch (kind) {
            case "postgresql" -> open(rest, Map.of("connectTimeout", seconds, "socketTimeout", seconds));
            case "h2" -> openH2(context.lookOnly(), seconds);
            case "sqlite" -> open(sqliteTarget(context.lookOnly()), Map.of());
            // The server limits prepared statements across all its sessions, so the cache is small.
            case "mariadb" ->
                open(
                        rest,
                        Map.of(
                                "connectTimeout",
                                seconds * 1000,
                                "socketTimeout",
                                seconds * 1000,
                                "useServerPrepStmts",
                                true,
                                "prepStmtCacheSize",
                                32));
            default -> open(rest, Map.of("connectTimeout", seconds * 1000, "socketTimeout", seconds * 1000));
        };
    }

    /** Looking must not create the database, so an empty one in memory stands in for it. */
    private Connection openH2(boolean lookOnly, long seconds) throws SQLException {
        String options = rest.toUpperCase(Locale.ROOT);
        String target = options.contains(";NETWORK_TIMEOUT=") ? rest : rest + ";NETWORK_TIMEOUT=" + seconds * 1000;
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
     * Given a plain path that does not exist, the driver creates the file and deletes it again as a test, which can take
     * it from under a process that starts at the same time. It does not do that to a {@code file:} URI.
     */
    private String sqliteTarget(boolean lookOnly) {
        String path = rest.split("\\?", 2)[0];
        if (path.isEmpty() || path.startsWith(":") || path.startsWith("file:")) {
            return rest;
        }
        Path file = Path.of(path).toAbsolutePath();
        if (Files.isDirectory(file) || !Files.isDirectory(file.resolveSibling("."))) {
            throw new StoreSetupException("The SQLite database " + Names.quote(file.toString())
                    + " must be a file in a directory that exists");
        }
        return lookOnly && Files.notExists(file) ? ":memory:" : file.toUri() + rest.substring(path.length());
    }

    private Connection open(String target, Map<String, Object> defaults) throws SQLException {
        Properties properties = new Properties();
        defaults.forEach((name, value) -> properties.setProperty(name, value.toString()));
        String url = "jdbc:" + kind + ":" + target;
        return driverOf(url).connect(url, properties);
    }

    private Driver driverOf(String url) {
        try {
            return DriverManager.getDriver(url);
        } catch (SQLException e) {
            throw new StoreSetupException(
                    "No JDBC driver accepts this jdbc:" + kind + ": URL. Add " + DRIVERS.get(kind)
                            + " to the class path or, if it is there, check the URL's form",
                    e);
        }
    }

    /** Leaves out the rest, which may hold a password. */
    @Override
    public String toString() {
        return "jdbc:" + kind;
    }
}
