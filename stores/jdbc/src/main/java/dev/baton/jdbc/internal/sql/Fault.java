package dev.baton.jdbc.internal.sql;

import java.sql.SQLException;
import java.util.Objects;

/** What a database's error means to Baton. */
public enum Fault {
    /** A deadlock, a serialization error or a race to create something. Nothing was committed, so try again. */
    CONFLICT,
    /** Another transaction held a lock for too long. Nothing was committed, so try again. */
    BLOCKED,
    MISSING_TABLE,
    DENIED,
    READ_ONLY,
    /** The user, the password or the database's name is wrong. */
    LOGIN,
    /** A SQLite file may not be opened, or is no database. */
    BAD_FILE,
    /** MySQL logs statements for replication, which InnoDB does not allow at READ COMMITTED. */
    STATEMENT_BINLOG,
    /** Anything else, above all a broken connection. */
    OTHER;

    /** Returns an error that counts as {@link #READ_ONLY}. */
    public static SQLException readOnly() {
        return new SQLException("The server accepts no writes.", "25006");
    }

    /** Returns an error that counts as {@link #CONFLICT}, so that the work is run again. */
    public static SQLException conflict(String reason) {
        return new SQLException(reason, "40001");
    }

    /** Classifies an error. It does not ask the dialect, because a failed login has none yet. */
    public static Fault of(SQLException e) {
        if (e.getClass().getName().startsWith("org.sqlite.")) {
            return ofSqlite(e);
        }
        // MySQL, MariaDB and H2 are exact only in their own codes, which do not overlap. PostgreSQL has none.
        return switch (e.getErrorCode()) {
            case 1020, 1213, 23_505, 42_101, 42_111, 90_131 -> CONFLICT;
            case 1205, 50_200 -> BLOCKED;
            case 1146, 42_102, 42_103, 42_104 -> MISSING_TABLE;
            case 1142, 1143, 1227, 90_040, 90_096 -> DENIED;
            case 1290, 1792, 1836, 90_097 -> READ_ONLY;
            case 1044, 1045, 1046, 1049, 90_146, 90_149 -> LOGIN;
            case 1665 -> STATEMENT_BINLOG;
            // "Too many connections" has the state of a refused login, but it passes.
            case 1040 -> OTHER;
            // H2 reports a lost race to create an index as an internal error.
            case 50_000 -> String.valueOf(e.getMessage()).contains("object already exists") ? CONFLICT : OTHER;
            default -> ofState(Objects.requireNonNullElse(e.getSQLState(), ""));
        };
    }

    /** Tells whether the connection broke. Its driver may have replaced it with one that lacks Baton's settings. */
    public static boolean brokeConnection(SQLException e) {
        String state = Objects.requireNonNullElse(e.getSQLState(), "");
        return state.startsWith("08") || state.equals("25S03");
    }

    private static Fault ofState(String state) {
        return switch (state) {
            case "40001", "40P01", "23505", "42P07", "42710" -> CONFLICT;
            case "55P03" -> BLOCKED;
            case "42P01" -> MISSING_TABLE;
            case "42501", "3F000" -> DENIED;
            case "25006" -> READ_ONLY;
            case "28000", "28P01", "3D000", "08004" -> LOGIN;
            default -> OTHER;
        };
    }

    private static Fault ofSqlite(SQLException e) {
        return switch (e.getErrorCode()) {
            case 1 -> String.valueOf(e.getMessage()).contains("no such table") ? MISSING_TABLE : OTHER;
            case 5, 6, 15, 17 -> CONFLICT;
            case 8 -> READ_ONLY;
            case 3, 14, 26 -> BAD_FILE;
            default -> OTHER;
        };
    }
}
