package dev.baton.jdbc.internal.connection;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.jdbc.internal.sql.Fault;
import dev.baton.support.Names;
import dev.baton.support.Redactor;
import java.sql.SQLException;

/** Turns a driver's exceptions into Baton's, which name the cause and show no password. */
public record Failures(Redactor redactor) {
    private static final String HOW_TO_CREATE =
            "create them with dev/baton/jdbc/store-DATABASE.sql from the baton-jdbc "
                    + "jar, or connect once as a user who may create tables. ";

    /**
     * Returns the exception to report.
     *
     * @param hasWorked whether this client has used the database before. A read-only server is then a passing state
     */
    public StoreException explain(Throwable failure, boolean hasWorked) {
        if (failure instanceof StoreException explained) {
            return explained;
        }
        Throwable cause = redactor.redact(failure);
        String detail = Names.escape(
                String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
        Fault fault = failure instanceof SQLException e ? Fault.of(e) : Fault.OTHER;
        String explanation = switch (fault) {
            case MISSING_TABLE -> "Baton's tables are missing: " + HOW_TO_CREATE;
            case DENIED ->
                "The database user lacks a right. It needs SELECT, INSERT, UPDATE and DELETE on Baton's tables. "
                        + "If they are missing, " + HOW_TO_CREATE;
            case LOGIN -> "Cannot open the database: check its name, the user and the password. ";
            case BAD_FILE -> "Cannot open the SQLite file: check its path, and the rights to it and its directory. ";
            case STATEMENT_BINLOG -> "Baton cannot write while binlog_format is STATEMENT. Set it to ROW or MIXED. ";
            case READ_ONLY -> "The database is read-only, perhaps a replica, and locks need the primary. ";
            case CONFLICT, BLOCKED -> "Another transaction keeps Baton's tables locked: ";
            case OTHER -> "The database is unavailable: ";
        };
        boolean mayPass = fault == Fault.CONFLICT
                || fault == Fault.BLOCKED
                || fault == Fault.OTHER
                || (fault == Fault.READ_ONLY && hasWorked);
        return mayPass
                ? new StoreUnavailableException(explanation + detail, cause)
                : new StoreSetupException(explanation + detail, cause);
    }
}
