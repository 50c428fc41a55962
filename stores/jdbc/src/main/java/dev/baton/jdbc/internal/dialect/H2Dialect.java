package dev.baton.jdbc.internal.dialect;

import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.SqlConnection;
import dev.baton.spi.StoreContext;
import java.sql.SQLException;
import java.util.List;

/** H2, embedded or as a server. */
final class H2Dialect extends Dialect {
    private final String product;
    private final boolean inMemory;
    private final boolean writesLate;

    H2Dialect(SqlConnection connection, StoreContext context) throws SQLException {
        super(connection, "h2", new H2Syntax());
        product = Products.require("H2", connection.jdbc().getMetaData().getDatabaseProductVersion(), "2.1");
        inMemory = connection.text("SELECT DATABASE_PATH()").isEmpty();
        if (inMemory
                && !context.lookOnly()
                && connection.text("SELECT DATABASE()").equalsIgnoreCase("UNNAMED")) {
            throw new StoreSetupException("An H2 database in memory that has no name is private to one connection, so "
                    + "it would lock nobody out. Name it, as in jdbc:h2:mem:locks, or use the store mem:");
        }
        connection.useReadCommitted();
        long usualTimeout = connection.number("SELECT LOCK_TIMEOUT()");
        connection.onClose(() -> connection.execute(Sql.of("SET LOCK_TIMEOUT " + usualTimeout)));
        connection.execute(Sql.of("SET LOCK_TIMEOUT " + lockWaitMillis(context)));
        writesLate = !inMemory && hasWriteDelay();
        if (writesLate && !context.lookOnly() && !isAdmin()) {
            throw new StoreSetupException("H2 writes commits to its file late, so a crash could lose holders. Connect "
                    + "as an administrator, who can flush them. On H2 2.3 or later, an administrator can instead "
                    + "run SET WRITE_DELAY 0 each time the database opens.");
        }
    }

    /**
     * H2 lists the delay that was last set, and then the one in force, which it resets whenever the database opens. Older
     * versions list only the first, which proves nothing.
     */
    private boolean hasWriteDelay() throws SQLException {
        return 2
                > connection.number("SELECT COUNT(*) FROM INFORMATION_SCHEMA.SETTINGS"
                        + " WHERE SETTING_NAME = 'WRITE_DELAY' AND SETTING_VALUE = '0'");
    }

    private boolean isAdmin() throws SQLException {
        return 0
                < connection.number("SELECT COUNT(*) FROM INFORMATION_SCHEMA.USERS"
                        + " WHERE UPPER(USER_NAME) = UPPER(CURRENT_USER) AND IS_ADMIN");
    }

    @Override
    public String product() {
        return product;
    }

    /** H2 reports its URL without the settings, so it has no password. */
    @Override
    public String location(String schema) throws SQLException {
        return "H2 at " + connection.jdbc().getMetaData().getURL() + ", schema " + schema;
    }

    @Override
    public List<Finding> diagnose() {
        return List.of(
                inMemory
                        ? Finding.warning(
                                "durability",
                                "the database is in memory, so it loses holders, latches and jobs when it closes",
                                "Use a file database outside tests")
                        : Finding.ok("durability", "claims are written to the file before they are granted"));
    }

    /** The application may have left a pooled connection in another schema than the default one. */
    @Override
    public SchemaSearch searchSchemas() throws SQLException {
        String current = connection.text("SELECT CURRENT_SCHEMA");
        List<String> withTables = connection.texts("SELECT DISTINCT TABLE_SCHEMA FROM INFORMATION_SCHEMA.TABLES"
                + " WHERE UPPER(TABLE_NAME) IN ('BATON_CLAIM', 'BATON_FORMAT')");
        return new SchemaSearch(List.of(current, "PUBLIC", "public"), withTables, current, true);
    }

    /** The update changes no row. It leaves a table lock, by which {@link #evictFrozenClients} knows Baton's sessions. */
    @Override
    public List<Sql> begin() {
        return List.of(Sql.of("BEGIN; UPDATE baton_bucket SET last_place = 0 WHERE id = -1"));
    }

    @Override
    public List<Sql> commit(boolean durable) {
        return durable && writesLate ? List.of(COMMIT, Sql.of("CHECKPOINT")) : super.commit(durable);
    }

    /** Only an administrator sees other sessions, so this does nothing for any other user. */
    @Override
    public void evictFrozenClients() throws SQLException {
        connection.texts("""
                SELECT ABORT_SESSION(SESSION_ID) FROM INFORMATION_SCHEMA.SESSIONS
                WHERE SESSION_STATE = 'SLEEP' AND SLEEP_SINCE < DATEADD(MILLISECOND, -500, CURRENT_TIMESTAMP)
                  AND SERVER IS NOT NULL AND CONTAINS_UNCOMMITTED
                  AND SESSION_ID IN (SELECT SESSION_ID FROM INFORMATION_SCHEMA.LOCKS
                                     WHERE UPPER(TABLE_NAME) = 'BATON_BUCKET')""");
    }
}
