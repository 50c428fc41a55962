package dev.baton.compare.cli;

import dev.baton.compare.Addresses;
import dev.baton.support.Redactor;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The servers to use. Each can come from the environment, which keeps a password out of the process list. */
final class ServerOptions {
    @Option(
            names = "--jdbc",
            paramLabel = "URL",
            description = "A MariaDB, MySQL, PostgreSQL or H2 database, with user and password. Or set SHOP_JDBC.")
    private @Nullable String jdbc;

    @Option(
            names = "--redis",
            paramLabel = "URI",
            description = "A single Redis server: redis://host:port. Or set SHOP_REDIS.")
    private @Nullable String redis;

    @Option(
            names = "--zookeeper",
            paramLabel = "HOSTS",
            description = "ZooKeeper: host:port,... Or set SHOP_ZOOKEEPER.")
    private @Nullable String zookeeper;

    @Option(
            names = "--baton-store",
            paramLabel = "URI",
            description = "Where Baton keeps its locks. By default, compare uses Redis or else ZooKeeper, and serve"
                    + " uses the database. Or set BATON_STORE.")
    private @Nullable String batonStore;

    Addresses addresses(CommandLine command) {
        String url = given(jdbc, "SHOP_JDBC");
        if (url != null
                && !startsWithAny(url, List.of("jdbc:mariadb:", "jdbc:mysql:", "jdbc:postgresql:", "jdbc:h2:"))) {
            throw new ParameterException(
                    command, "--jdbc starts with jdbc:mariadb:, jdbc:mysql:, jdbc:postgresql: or jdbc:h2:");
        }
        try {
            Redactor.checkJdbcUrl(Objects.requireNonNullElse(url, ""));
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command, e.getMessage(), e);
        }
        String uri = given(redis, "SHOP_REDIS");
        if (uri != null && !uri.contains("://")) {
            uri = "redis://" + uri;
        }
        if (uri != null && !isRedisUri(uri)) {
            throw new ParameterException(
                    command,
                    "--redis is redis://[user:password@]host:port or rediss://..., with any password percent-encoded");
        }
        String hosts = given(zookeeper, "SHOP_ZOOKEEPER");
        return new Addresses(
                url,
                uri,
                hosts == null
                        ? null
                        : hosts.replaceFirst("(?i)^zookeeper://", "").replace(" ", ""),
                given(batonStore, "BATON_STORE"));
    }

    /** Checked here, because the clients' own messages would quote the password. */
    private static boolean isRedisUri(String uri) {
        try {
            return startsWithAny(uri, List.of("redis://", "rediss://")) && new URI(uri).getHost() != null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private static boolean startsWithAny(String text, List<String> prefixes) {
        return prefixes.stream().anyMatch(text::startsWith);
    }

    /** picocli's own defaults from the environment would turn the $$ of a password into $. */
    private static @Nullable String given(@Nullable String option, String variable) {
        String text = option == null ? System.getenv(variable) : option;
        return text == null || text.isBlank() ? null : text.strip();
    }
}
