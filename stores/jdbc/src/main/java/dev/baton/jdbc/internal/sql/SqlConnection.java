package dev.baton.jdbc.internal.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC connection that Baton has to itself. It keeps recent statements prepared, and it undoes every setting when it
 * is closed, so that a pool gets the connection back as it was.
 */
public final class SqlConnection implements SqlRunner, AutoCloseable {
    private static final int MAX_PREPARED = 24;
    private static final int SHORTEST_TIMEOUT_MILLIS = 200;
    /** Matches the name of one of Baton's tables, unless it is qualified already or is a string literal. */
    private static final Pattern TABLE = Pattern.compile("(?<![.'])\\bbaton_(claim|bucket|cell|format)\\b(?![\"`])");

    /** Restores one setting. */
    public interface Undo {
        void run() throws SQLException;
    }

    /** Prepares a statement. */
    public interface Preparer {
        PreparedStatement prepare(String text) throws SQLException;
    }

    private final Connection jdbc;
    private final Deque<Undo> undo = new ArrayDeque<>();
    /** The least recently used statement comes first. */
    private final Map<String, PreparedStatement> prepared = new LinkedHashMap<>();

    private Preparer preparer;
    private String schemaPrefix = "";

    public SqlConnection(Connection jdbc) {
        this.jdbc = jdbc;
        this.preparer = jdbc::prepareStatement;
    }

    /** Turns auto-commit on and sets a network timeout, both until the connection is closed. */
    public void takeOver(Duration timeout) throws SQLException {
        int networkTimeout = jdbc.getNetworkTimeout();
        onClose(() -> jdbc.setNetworkTimeout(Runnable::run, networkTimeout));
        setTimeout(timeout);
        boolean autoCommit = jdbc.getAutoCommit();
        onClose(() -> jdbc.setAutoCommit(autoCommit));
        jdbc.setAutoCommit(true);
    }

    public Connection jdbc() {
        return jdbc;
    }

    /** Makes the connection fail once the server has been silent for this long. */
    public void setTimeout(Duration timeout) throws SQLException {
        jdbc.setNetworkTimeout(Runnable::run, (int) Math.max(SHORTEST_TIMEOUT_MILLIS, timeout.toMillis()));
    }

    public void useReadCommitted() throws SQLException {
        int before = jdbc.getTransactionIsolation();
        onClose(() -> jdbc.setTransactionIsolation(before));
        jdbc.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    }

    /** From now on, qualifies the names of Baton's tables with this quoted schema, unless it is empty. */
    public void useSchema(String quotedSchema) throws SQLException {
        schemaPrefix = quotedSchema.isEmpty() ? "" : quotedSchema + ".";
        keepPrepared(0);
    }

    public String qualify(String text) {
        return TABLE.matcher(text).replaceAll(Matcher.quoteReplacement(schemaPrefix) + "$0");
    }

    public void prepareWith(Preparer preparer) {
        this.preparer = preparer;
    }

    public void onClose(Undo restore) {
        undo.push(restore);
    }

    @Override
    public int execute(Sql sql) throws SQLException {
        PreparedStatement known = prepared.remove(sql.text());
        PreparedStatement statement = known != null ? known : preparer.prepare(qualify(sql.text()));
        int changed;
        try {
            changed = sql.execute(statement);
            statement.clearParameters();
        } catch (SQLException | RuntimeException e) {
            try (statement) {
                throw e;
            }
        }
        prepared.put(sql.text(), statement);
        keepPrepared(MAX_PREPARED);
        return changed;
    }

    private void keepPrepared(int count) throws SQLException {
        for (Iterator<PreparedStatement> oldest = prepared.values().iterator(); prepared.size() > count; ) {
            PreparedStatement statement = oldest.next();
            oldest.remove();
            statement.close();
        }
    }

    /** Gives the connection back with its earlier settings. If they cannot be restored, it is discarded. */
    @Override
    public void close() {
        boolean closed = false;
        try {
            while (!undo.isEmpty()) {
                undo.pop().run();
            }
            keepPrepared(0);
            jdbc.close();
            closed = true;
        } catch (SQLException | RuntimeException e) {
            // The connection is discarded below.
        } finally {
            if (!closed) {
                discard();
            }
        }
    }

    /** Ends the physical connection, so that a pool cannot hand it out again. */
    public void discard() {
        try (jdbc) {
            // Not every pool passes abort on to the driver, and the embedded drivers ignore it.
            try (Connection physical = jdbc.unwrap(Connection.class)) {
                physical.abort(Runnable::run);
            }
            // A pool evicts a connection when it sees a call on it fail.
            try (Statement statement = jdbc.createStatement()) {
                statement.execute("SELECT 1");
            }
        } catch (SQLException | RuntimeException e) {
            // The connection is closed, as intended.
        }
    }
}
