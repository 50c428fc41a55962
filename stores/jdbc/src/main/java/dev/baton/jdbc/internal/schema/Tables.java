package dev.baton.jdbc.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.dialect.Dialect;
import dev.baton.jdbc.internal.dialect.SchemaSearch;
import dev.baton.jdbc.internal.sql.Fault;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.Table;
import dev.baton.support.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Decides once which schema has the tables, keeps every session to it, and creates the tables if they are missing. */
public final class Tables {
    public static final int FORMAT = 1;

    private final boolean lookOnly;
    private String schema = "";
    private boolean settled;

    public Tables(boolean lookOnly) {
        this.lookOnly = lookOnly;
    }

    /** Makes a new session use this client's schema, and returns that. */
    public String bind(Session session) throws SQLException {
        if (!settled) {
            schema = session.dialect().searchSchemas().choose();
        }
        session.connection().useSchema(schema.isEmpty() ? "" : session.syntax().quote(schema));
        return schema;
    }

    /** Returns the server, the database and the schema, in words for an operator. */
    public String location(Session session) throws SQLException {
        return Names.escape(session.dialect().location(schema));
    }

    /** Returns a warning if the database has Baton's tables in more than one schema. */
    public Optional<Finding> findOtherSets(Session session) throws SQLException {
        List<String> others = new ArrayList<>(session.dialect().searchSchemas().withTables());
        others.remove(schema);
        return others.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.warning(
                        "schema",
                        "Baton's tables also exist in " + Names.escape(String.join(", ", others))
                                + ", and clients that use those do not exclude this one",
                        "If they must share locks, stop all clients and drop all sets of tables but one"));
    }

    /** Makes the tables ready for a client that is starting. Any number of clients may do this at once. */
    public void setUp(Session session) throws SQLException {
        bind(session);
        try {
            requireKnownFormat(format(session));
            if (!missing(session).isEmpty()) {
                create(session);
            }
            session.dialect().checkTables(schema);
            tryRights(session);
        } catch (SQLException e) {
            SchemaSearch search =
                    Fault.of(e) == Fault.DENIED ? session.dialect().searchSchemas() : null;
            if (search != null && !search.wasRequested() && !schema.equals(search.forNewTables())) {
                throw new StoreSetupException(
                        "The database user lacks a right on Baton's tables in the schema " + Names.quote(schema)
                                + ". To share their locks, grant it USAGE on the schema, and SELECT, INSERT, UPDATE and"
                                + " DELETE on the tables. For separate locks, add currentSchema=NAME to the JDBC URL.",
                        e);
            }
            throw e;
        }
        settled = true;
    }

    /** Every statement of the script is harmless to repeat. */
    private void create(Session session) throws SQLException {
        Dialect dialect = session.dialect();
        List<String> statements = statementsOf(dialect.prepareCreation(read(dialect.scriptName())));
        List<Sql> lock = dialect.lockForCreation();
        if (!lock.isEmpty()) {
            SchemaSearch before = dialect.searchSchemas();
            session.begin(lock);
            if (!before.choose().equals(schema) || !dialect.searchSchemas().equals(before)) {
                throw Fault.conflict("Another client has just created Baton's tables.");
            }
        }
        try {
            for (String statement : statements) {
                session.execute(Sql.of(statement));
            }
        } catch (SQLException e) {
            if (Fault.of(e) != Fault.DENIED) {
                throw e;
            }
            throw new StoreSetupException(
                    "Baton's tables are missing, and the database user has no right to create them. Create them with "
                            + dialect.scriptName() + " from the baton-jdbc jar, or connect once as a user who may.",
                    e);
        }
        if (!lock.isEmpty()) {
            session.commit(List.of(), true);
        }
    }

    /** Tells whether a client that only looks should show nothing, because no other client has set the database up. */
    public boolean areNotSetUp(Session session) throws SQLException {
        if (!lookOnly) {
            return false;
        }
        int format = format(session);
        requireKnownFormat(format);
        settled |= format > 0;
        if (format == 0) {
            session.retire(); // The tables may appear in another schema, or in a file that does not exist yet.
        }
        return format == 0;
    }

    /** Returns the recorded format version, or 0 if there is none yet. */
    public static int format(Session session) throws SQLException {
        return session.hasTable(Table.FORMAT.name())
                ? (int) session.number("SELECT COALESCE(MAX(version), 0) FROM baton_format")
                : 0;
    }

    static void requireKnownFormat(int format) {
        if (format > FORMAT) {
            throw new StoreSetupException("Baton's tables have format version " + format
                    + ", but this Baton knows only format version " + FORMAT + ". Upgrade Baton.");
        }
    }

    public static List<String> missing(Session session) throws SQLException {
        List<String> missing = new ArrayList<>();
        for (Table table : Table.ALL) {
            if (!session.hasTable(table.name())) {
                missing.add(table.name());
            }
        }
        return missing;
    }

    /** Fails unless the user may change the tables. It changes nothing. */
    public static void tryRights(Session session) throws SQLException {
        for (Table table : List.of(Table.CLAIM, Table.BUCKET, Table.CELL)) {
            String name = table.name();
            session.send(List.of(
                    Sql.of("INSERT INTO " + name + " SELECT * FROM " + name + " WHERE 1 = 0"),
                    Sql.of("UPDATE " + name + " SET " + table.key() + " = " + table.key() + " WHERE 1 = 0"),
                    Sql.of("DELETE FROM " + name + " WHERE 1 = 0")));
        }
    }

    /** Returns a script from this jar. */
    public static String read(String scriptName) {
        try (InputStream in = Objects.requireNonNull(Tables.class.getResourceAsStream("/" + scriptName))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Leaves out the comments, which SQL firewalls refuse. */
    public static List<String> statementsOf(String script) {
        return List.of(script.replaceAll("--.*", "").strip().split(";\\s*"));
    }
}
