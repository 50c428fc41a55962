package dev.baton.jdbc;

import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.spi.StoreContext;
import dev.baton.support.Names;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** What differs between databases. An instance belongs to one connection. The defaults are the commonest form. */
abstract class Dialect {

    static Dialect of(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        String product = database.getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> new PostgresDialect();
            case "MySQL", "MariaDB" ->
                database.getDatabaseProductVersion().contains("MariaDB") ? new MariaDbDialect() : new MySqlDialect();
            case "H2" -> new H2Dialect();
            case "SQLite" -> new SqliteDialect();
            default ->
                throw new StoreSetupException("Baton does not support " + Names.escape(product)
                        + ", only PostgreSQL, MySQL, MariaDB, H2 and SQLite");
        };
    }

    /** Returns the last part of the names of this database's DDL files. */
    abstract String id();

    /** Returns the oldest supported version. */
    abstract String oldestVersion();

    /** Returns an expression for microseconds since 1970, no earlier than the start of the statement that has it. */
    abstract String clock();

    /** Sets a new connection up, and refuses a database on which locks would not be safe. */
    abstract void configure(Session session, StoreContext context) throws SQLException;

    /** Returns the statements that start a transaction in which each statement sees all earlier commits. */
    abstract List<Sql> begin(Session session) throws SQLException;

    /** Returns findings about the settings that decide whether a commit survives a crash. */
    abstract List<Finding> diagnose(Session session) throws SQLException;

    /** Returns the statements that commit. Unless {@code durable}, a crash may undo them, but no later durable commit. */
    List<Sql> commit(boolean durable) {
        return List.of(Sql.of("COMMIT"));
    }

    /** Packs statements into as few round trips as the database allows. */
    List<Sql> pack(List<Sql> statements) {
        return statements;
    }

    final void execute(Connection connection, Sql sql) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql.text())) {
            sql.execute(statement);
        }
    }

    /** Runs the fence's upsert in the application's transaction, and reads the token that the name's row then has. */
    void passFence(Connection connection, Sql upsert, byte[] name, Sql.Reader token) throws SQLException {
        upsertReturningToken(connection, upsert, token);
    }

    final void upsertReturningToken(Connection connection, Sql upsert, Sql.Reader token) throws SQLException {
        execute(connection, upsert.plus(" RETURNING token").reading(token));
    }

    /** A locking read sees the latest commit even where the transaction has an older snapshot. */
    final void readFence(Connection connection, byte[] name, Sql.Reader token) throws SQLException {
        execute(
                connection,
                Sql.of("SELECT token FROM baton_fence WHERE name = ? FOR UPDATE", (Object) name)
                        .reading(token));
    }

    PreparedStatement prepare(Connection connection, String text) throws SQLException {
        return connection.prepareStatement(text);
    }

    /** Does what must precede the creation of the store's tables. */
    void beforeCreate(Session session) throws SQLException {}

    /** Is called now and then while no transaction has run for a while. */
    void rest(Session session) throws SQLException {}

    /** Ends the session of a client that froze inside a transaction, where the server does not do so by itself. */
    void evictFrozen(Session session) throws SQLException {}

    /** Returns the statements that tell other clients about these rows when the transaction commits. */
    List<Sql> announce(List<ClaimRow> news) {
        return List.of();
    }

    /** Tells whether {@link Notifications} would hear what is announced. */
    boolean canListen() {
        return false;
    }

    /** Returns statements that run outside a transaction, with whatever settings the session itself cannot keep. */
    List<Sql> standalone(List<Sql> statements) {
        return statements;
    }

    /** Returns the start of the query with which every change begins. */
    Sql selectLastPlaces(LongConsumer found) {
        return Sql.of("SELECT last_place FROM baton_bucket").reading(row -> found.accept(row.getLong(1)));
    }

    /**
     * Deletes a claim in one round trip, provided that, under the bucket's lock, its place is still the bucket's last.
     * Nobody can then be waiting behind it. Returns false if it did not, or if this database would save nothing by it.
     */
    boolean deleteIfLast(Session session, String claimId, int bucket, long place) throws SQLException {
        return false;
    }

    /** Returns what follows a table's name to make a query use this index. */
    String indexHint(String index) {
        return "";
    }

    Sql limit(int rows) {
        return Sql.of(" LIMIT ?", rows);
    }

    String forUpdate() {
        return " FOR UPDATE";
    }

    /** Returns the condition that a column has one of these values, of which there is at least one. */
    Sql in(String column, Collection<?> values) {
        return new Sql(column + " IN " + placeholders(values.size()), List.copyOf(values), List.of());
    }

    /**
     * Returns one statement that inserts rows and, where a key is taken, applies the assignments to the existing row.
     *
     * @param assignments may use {@link #incoming}; empty to leave an existing row alone
     */
    Sql upsert(Table table, List<List<Object>> rows, String assignments) {
        return Sql.of("INSERT INTO " + table.name() + " (" + table.columnList() + ") ")
                .plus(values(rows))
                .plus(onConflict(table, assignments));
    }

    Sql values(List<List<Object>> rows) {
        return values(rows, row -> placeholders(row.size()));
    }

    String onConflict(Table table, String assignments) {
        return " ON CONFLICT (" + table.key() + ") DO "
                + (assignments.isEmpty() ? "NOTHING" : "UPDATE SET " + assignments);
    }

    /** Returns how an upsert's assignments refer to a column of the row that was to be inserted. */
    String incoming(String column) {
        return "excluded." + column;
    }

    /** Returns the assignments that overwrite these columns. */
    final String overwrite(String... columns) {
        StringJoiner assignments = new StringJoiner(", ");
        for (String column : columns) {
            assignments.add(column + " = " + incoming(column));
        }
        return assignments.toString();
    }

    /** Returns the assignment that lets a column rise but never fall. */
    final String raise(Table table, String column) {
        String offered = incoming(column);
        String stored = table.name() + "." + column;
        return column + " = CASE WHEN " + offered + " > " + stored + " THEN " + offered + " ELSE " + stored + " END";
    }

    static Sql values(List<List<Object>> rows, Function<List<Object>, String> placeholders) {
        return new Sql(
                "VALUES " + String.join(", ", Collections.nCopies(rows.size(), placeholders.apply(rows.get(0)))),
                rows.stream().flatMap(List::stream).toList(),
                List.of());
    }

    private static String placeholders(int count) {
        return "(" + "?, ".repeat(count - 1) + "?)";
    }
}
