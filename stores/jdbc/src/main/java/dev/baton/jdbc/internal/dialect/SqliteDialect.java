package dev.baton.jdbc.internal.dialect;

import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.SqlConnection;
import dev.baton.spi.StoreContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** SQLite, which has one writer at a time. */
final class SqliteDialect extends Dialect {
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(40);
    /** The gap is as long as the longest pause between the attempts of a client that finds the file locked. */
    private static final long GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final String product;
    private final String file;
    private final @Nullable Object fileKey;
    private long lastGap = System.nanoTime();
    private long lastCommit = lastGap;

    SqliteDialect(SqlConnection connection, StoreContext context) throws SQLException {
        super(connection, "sqlite", new SqliteSyntax());
        product = Products.require("SQLite", connection.jdbc().getMetaData().getDatabaseProductVersion(), "3.35");
        file = connection
                .list(Sql.of("PRAGMA database_list"), row -> row.getString(3))
                .get(0);
        if (file.isEmpty() && !context.lookOnly()) {
            throw new StoreSetupException("A SQLite database in memory is private to one connection, so it would lock "
                    + "nobody out. Give a file, as in jdbc:sqlite:locks.db, or use the store mem:");
        }
        fileKey = currentFileKey();
        setUntilClose("synchronous", "FULL");
        // SQLite's own waiting backs off to 100 ms, which would let a busy process starve the others.
        setUntilClose("busy_timeout", "0");
    }

    private void setUntilClose(String pragma, String value) throws SQLException {
        String usual = connection.text("PRAGMA " + pragma);
        connection.onClose(() -> connection.text("PRAGMA " + pragma + " = " + usual));
        connection.text("PRAGMA " + pragma + " = " + value);
    }

    @Override
    public String product() {
        return product;
    }

    @Override
    public String location(String schema) {
        return file.isEmpty() ? "SQLite, in a file that does not exist yet" : "SQLite file " + file;
    }

    @Override
    public List<Finding> diagnose() {
        return List.of(DURABLE, Finding.ok("scope", "locks cover the processes of this machine only"));
    }

    @Override
    public SchemaSearch searchSchemas() {
        return new SchemaSearch(List.of(), List.of(), "", true);
    }

    /** The journal mode belongs to the file, so it is left alone if the file has an application's tables. */
    @Override
    public String prepareCreation(String script) throws SQLException {
        if (connection.number("SELECT count(*) FROM sqlite_master") == 0) {
            connection.text("PRAGMA journal_mode = WAL");
        }
        return script;
    }

    @Override
    public List<Sql> begin() throws SQLException {
        // A deleted file stays usable through its descriptor, while new clients take their locks in another file.
        if (!Objects.equals(fileKey, currentFileKey())) {
            throw new SQLException("The SQLite file was deleted or replaced", "08006");
        }
        leaveGapForOthers();
        return List.of(Sql.of("BEGIN IMMEDIATE"));
    }

    /** Writers do not queue but try again. So a client that is never idle must leave a gap now and then. */
    private void leaveGapForOthers() {
        if (System.nanoTime() - lastGap > TURN_NANOS) {
            if (System.nanoTime() - lastCommit < TURN_NANOS) {
                LockSupport.parkNanos(GAP_NANOS);
            }
            lastGap = System.nanoTime();
        }
    }

    @Override
    public List<Sql> commit(boolean durable) {
        lastCommit = System.nanoTime();
        return super.commit(durable);
    }

    private @Nullable Object currentFileKey() {
        try {
            return Files.readAttributes(Path.of(file), BasicFileAttributes.class)
                    .fileKey();
        } catch (IOException gone) {
            return null;
        }
    }
}
