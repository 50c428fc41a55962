package dev.baton.testservers;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A server program. Each is looked for in {@code ~/.cache/baton/servers/NAME/bin}, where {@code bin/test} installs the
 * optional ones. Those that Debian packages are also looked for on the {@code PATH} and where Debian puts them.
 */
public enum Program {
    REDIS("redis", "redis-server", true),
    MARIADB("mariadb", "mariadbd", true),
    POSTGRESQL("postgresql", "initdb", true),
    PGBOUNCER("pgbouncer", "pgbouncer", true),
    ETCD("etcd", "etcd", true),
    // Not taken from the PATH, where mysqld may be MariaDB and redis-server any version.
    MYSQL("mysql", "mysqld", false),
    MYSQL_8_0("mysql80", "mysqld", false),
    MYSQL_5_7("mysql57", "mysqld", false),
    MONGODB("mongodb", "mongod", false),
    KUBE_APISERVER("kubernetes", "kube-apiserver", false),
    REDIS_6_2("redis6", "redis-server", false),
    VALKEY("valkey", "valkey-server", false),
    REDIS_8("redis8", "redis-server", false);

    private final String label;
    private final String executable;
    private final boolean fromSystem;

    Program(String label, String executable, boolean fromSystem) {
        this.label = label;
        this.executable = executable;
        this.fromSystem = fromSystem;
    }

    public boolean isInstalled() {
        return find(executable).isPresent();
    }

    public String label() {
        return label;
    }

    public String path() {
        return path(executable);
    }

    /** Returns the path of a tool that comes with the program. */
    public String path(String tool) {
        return find(tool)
                .orElseThrow(() -> new IllegalStateException(missing(tool)))
                .toString();
    }

    String missing() {
        return missing(executable);
    }

    private String missing(String tool) {
        return label + " is not installed: found no " + tool + (fromSystem ? " on the PATH or in " : " in ") + cache()
                + ". bin/test installs it.";
    }

    private Path cache() {
        return Path.of(System.getProperty("user.home"), ".cache", "baton", "servers", label, "bin");
    }

    private Optional<Path> find(String tool) {
        return Stream.concat(Stream.of(cache()), fromSystem ? systemDirectories() : Stream.empty())
                .map(directory -> directory.resolve(tool).toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Stream<Path> systemDirectories() {
        String path = System.getenv().getOrDefault("PATH", "/usr/bin") + ":/usr/sbin";
        File[] postgresVersions = Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        return Stream.concat(
                Arrays.stream(path.split(":", -1)).map(Path::of),
                Arrays.stream(postgresVersions)
                        .sorted(Comparator.reverseOrder())
                        .map(version -> version.toPath().resolve("bin")));
    }
}
