package dev.baton.jdbc.internal.dialect;

import dev.baton.inspect.Finding;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.SqlConnection;
import dev.baton.spi.StoreContext;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/**
 * How one connection to a database is set up, and how it runs transactions. A constructor applies the settings that
 * Baton needs, and refuses a database on which locks would not be safe. The defaults are the most common form.
 */
public abstract class Dialect {
    static final Sql COMMIT = Sql.of("COMMIT");
    static final Finding DURABLE = Finding.ok("durability", "claims are flushed to disk before they are granted");

    final SqlConnection connection;
    private final String id;
    private final Syntax syntax;

    Dialect(SqlConnection connection, String id, Syntax syntax) {
        this.connection = connection;
        this.id = id;
        this.syntax = syntax;
    }

    /** Returns the dialect of this connection, and sets the connection up. */
    public static Dialect open(SqlConnection connection, StoreContext context) throws SQLException {
        DatabaseMetaData metadata = connection.jdbc().getMetaData();
        Products.refuseLookalike(metadata.getClass().getName());
        connection.takeOver(context.requestTimeout().plusSeconds(3));
        String product = metadata.getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> new PostgresDialect(connection, context);
            case "MySQL", "MariaDB" -> new MySqlDialect(connection, context);
            case "H2" -> new H2Dialect(connection, context);
            case "SQLite" -> new SqliteDialect(connection, context);
            default -> throw Products.unsupported(product);
        };
    }

    /** Returns how long to wait for a row lock before looking for a frozen client and trying again. */
    static long lockWaitMillis(StoreContext context) {
        return Math.min(250, context.requestTimeout().toMillis() / 2);
    }

    public final Syntax syntax() {
        return syntax;
    }

    // The server and its tables

    /** Returns the name of the resource with the statements that create the tables. */
    public final String scriptName() {
        return "dev/baton/jdbc/store-" + id + ".sql";
    }

    /** Returns the product and its version. */
    public abstract String product();

    /** Returns the server, the database and this schema, in words for an operator. */
    public abstract String location(String schema) throws SQLException;

    /** Returns findings about the settings that matter to locks. */
    public abstract List<Finding> diagnose() throws SQLException;

    public abstract SchemaSearch searchSchemas() throws SQLException;

    /** Reads the server's identity. The tables exist by then. */
    public ServerIdentity identify() throws SQLException {
        return ServerIdentity.STANDALONE;
    }

    /** Returns the statements that make clients create tables one at a time, if DDL can be part of a transaction. */
    public List<Sql> lockForCreation() {
        return List.of();
    }

    /** Does what must precede the creation of the tables, and returns the script in the form that can be run here. */
    public String prepareCreation(String script) throws SQLException {
        return script;
    }

    /** Refuses existing tables on which locks would not be safe. */
    public void checkTables(String schema) throws SQLException {}

    // Transactions

    /** Returns the statements that start a transaction in which each statement sees all earlier commits. */
    public abstract List<Sql> begin() throws SQLException;

    /** Returns the statements that commit. If it is not {@code durable}, a crash may undo the commit. */
    public List<Sql> commit(boolean durable) {
        return List.of(COMMIT);
    }

    /** Returns statements to run outside a transaction, with any settings that the session cannot keep by itself. */
    public List<Sql> standalone(List<Sql> statements) {
        return statements;
    }

    /** Packs statements into as few round trips as the connection allows. */
    public List<Sql> pack(List<Sql> statements) {
        return statements;
    }

    /** Tells whether a claim's commit must be durable. It need not be if every crash starts a pause. */
    public boolean flushesClaims() {
        return true;
    }

    /** Returns what must precede a wait for these buckets, so that many clients can wait cheaply and in order. */
    public List<Sql> queueForBuckets(Collection<Integer> buckets) {
        return List.of();
    }

    /** Tells whether the server knows {@code FOR UPDATE SKIP LOCKED}. */
    public boolean canSkipLocked() {
        return false;
    }

    /** Is called now and then while the client is idle. */
    public void whenIdle() throws SQLException {}

    /** Ends the session of a client that froze inside a transaction, if the server does not do that by itself. */
    public void evictFrozenClients() throws SQLException {}

    // Shortcuts for a name that nobody else wants. Each returns false if a full transaction has to do the work.

    /**
     * Raises the bucket's last place to {@code place}, and inserts a claim if the condition holds. The condition must see
     * every claim that has an earlier place in this bucket.
     *
     * @param insert an {@code INSERT ... SELECT} without its {@code FROM}
     */
    public boolean insertIf(Sql insert, Sql condition, int bucket, long place) throws SQLException {
        return false;
    }

    /** Deletes a claim if its place is still the last of its bucket. Nobody can be waiting behind it then. */
    public boolean deleteIfLast(String claimId, int bucket, long place) throws SQLException {
        return false;
    }

    // Notifications

    /** Returns the statements that send each payload to its channel when the transaction commits. */
    public List<Sql> notify(List<String> channels, List<String> payloads) {
        return List.of();
    }

    /** Tells whether a connection like this one can receive notifications. */
    public boolean canListen() {
        return false;
    }
}
