package dev.baton.jdbc.internal.connection;

import dev.baton.support.Redactor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL of a supported database. Its options are left to the driver.
 *
 * @param kind the part between the first two colons, in lower case
 * @param rest what follows the second colon
 */
public record JdbcUrl(String kind, String rest) {
    private static final Map<String, String> DRIVERS = Map.of(
            "postgresql", "org.postgresql:postgresql",
            "mysql", "com.mysql:mysql-connector-j",
            "mariadb", "org.mariadb.jdbc:mariadb-java-client",
            "h2", "com.h2database:h2",
            "sqlite", "org.xerial:sqlite-jdbc");
    private static final Pattern FORM = Pattern.compile("jdbc:([A-Za-z0-9-]{1,32}):(.*)", Pattern.DOTALL);
    /** Matches plain lists of hosts. A list with logins or with options in parentheses is left alone. */
    private static final Pattern HOSTS = Pattern.compile("^[a-z]*:?//([^/?@(]+)(?=[/?]|$)");

    private static final int MAX_LENGTH = 8192;

    public static JdbcUrl parse(String url) {
        if (url.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("A JDBC URL must be at most " + MAX_LENGTH + " characters long.");
        }
        Matcher parts = FORM.matcher(url);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "A JDBC URL must look like jdbc:postgresql://host:5432/database or jdbc:sqlite:locks.db");
        }
        String kind = parts.group(1).toLowerCase(Locale.ROOT);
        if (!DRIVERS.containsKey(kind)) {
            throw new IllegalArgumentException("Baton does not support jdbc:" + kind + ": URLs. Use jdbc:postgresql:, "
                    + "jdbc:mysql:, jdbc:mariadb:, jdbc:h2: or jdbc:sqlite:");
        }
        Redactor.checkJdbcUrl(url);
        return new JdbcUrl(kind, parts.group(2));
    }

    String driverArtifact() {
        return Objects.requireNonNull(DRIVERS.get(kind));
    }

    /** Returns the hosts among which a primary can be looked for. H2 and SQLite have no replicas. */
    List<String> hosts() {
        Matcher hosts = HOSTS.matcher(rest);
        return hosts.find() && !kind.equals("h2") && !kind.equals("sqlite")
                ? List.of(hosts.group(1).split(",", -1))
                : List.of();
    }

    /**
     * Also drops a mode such as {@code sequential:}, so that the driver tries the hosts in order. In such a mode, MariaDB's
     * driver avoids a primary for a minute after one failed connection, and takes the replica instead.
     */
    JdbcUrl withFirstHostLast() {
        List<String> rotated = new ArrayList<>(hosts());
        Collections.rotate(rotated, -1);
        return rotated.size() < 2
                ? this
                : new JdbcUrl(
                        kind,
                        HOSTS.matcher(rest).replaceFirst(Matcher.quoteReplacement("//" + String.join(",", rotated))));
    }

    /** Leaves out the rest, which may hold a password. */
    @Override
    public String toString() {
        return "jdbc:" + kind;
    }
}
