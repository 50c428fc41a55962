package dev.baton.jdbc;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.Names;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** Turns a driver's exceptions into Baton's, with the cause named and no password shown. */
final class Failures {
    private static final String BEFORE_HOST = "(?<=//[^:/@\\s]{1,64}:)[^?\\s]+(?=@)";
    private static final String OPTION = "(?<=password=|password\\d=|pwd=)";
    /** H2's options end at a semicolon that is not escaped, and all others at an ampersand. */
    private static final Pattern IN_URL =
            Pattern.compile("(?i)(?<=;password=)[^;].*?(?=(?<!\\\\);|$)|" + OPTION + "[^&;][^&]*|" + BEFORE_HOST);
    /** A message may quote a URL that Baton was never given, and goes on after it. */
    private static final Pattern IN_MESSAGE =
            Pattern.compile("(?i)(?<=;password=)\\S+?(?=(?<!\\\\);|\\s|$)|" + OPTION + "[^&\\s]+|" + BEFORE_HOST);

    private static final int MAX_CAUSES = 8;

    private final List<String> passwords;

    /** Takes the URL whose passwords to hide wherever a driver quotes them, or an empty string. */
    Failures(String url) {
        passwords = IN_URL.matcher(url).results().map(match -> match.group()).toList();
    }

    StoreException explain(Throwable failure) {
        if (failure instanceof StoreException explained) {
            return explained;
        }
        Throwable cause = withoutPasswords(failure, MAX_CAUSES);
        String detail = Names.escape(
                String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
        return switch (failure instanceof SQLException e ? Fault.of(e) : Fault.OTHER) {
            case MISSING_TABLE ->
                new StoreSetupException("Baton's tables are missing: " + Schema.HOW_TO_CREATE + ". " + detail, cause);
            case DENIED ->
                new StoreSetupException(
                        "The database user lacks a right: it needs SELECT, INSERT, UPDATE and DELETE on Baton's tables. "
                                + "If they are missing, " + Schema.HOW_TO_CREATE + ". " + detail,
                        cause);
            case LOGIN ->
                new StoreSetupException(
                        "Cannot open the database: check its name, the user and the password. " + detail, cause);
            case BAD_FILE ->
                new StoreSetupException(
                        "Cannot open the SQLite file: check its path, and the rights to it and its directory. "
                                + detail,
                        cause);
            // A primary that has just been demoted says so too, and the next connection may reach its successor.
            case READ_ONLY -> new StoreUnavailableException(Schema.READ_ONLY + ". " + detail, cause);
            case CONFLICT, BLOCKED ->
                new StoreUnavailableException("Another transaction keeps Baton's tables locked: " + detail, cause);
            case OTHER -> new StoreUnavailableException("The database is unavailable: " + detail, cause);
        };
    }

    /** Returns the failure itself if it is clean, or else a copy of its chain. */
    private Throwable withoutPasswords(Throwable failure, int depth) {
        String message = String.valueOf(failure.getMessage());
        String clean = message;
        for (String password : passwords) {
            clean = clean.replace(password, "***");
        }
        clean = IN_MESSAGE.matcher(clean).replaceAll("***");
        Throwable cause = failure.getCause();
        Throwable cleanCause = cause == null || depth == 0 ? null : withoutPasswords(cause, depth - 1);
        if (clean.equals(message) && cause == cleanCause && failure.getSuppressed().length == 0) {
            return failure;
        }
        Throwable copy = new SQLException(clean, cleanCause);
        copy.setStackTrace(failure.getStackTrace());
        return copy;
    }
}
