package dev.baton.support;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the passwords of store URIs and JDBC URLs out of messages and exceptions. */
public final class Redactor {
    private static final String MASK = "***";
    private static final int MAX_CAUSES = 8;

    private static final String AFTER_USER = "(?<=//[^:/@\\s\\[]{0,64}:)(?!\\d{1,5}[/,])";
    private static final String AFTER_OPTION = "(?<=password=|password\\d=|pwd=)";
    /** H2's options end at a semicolon that is not escaped. All others end at an ampersand. */
    private static final Pattern OPTION_IN_URI =
            Pattern.compile("(?i)(?<=;password=)[^;].*?(?=(?<!\\\\);|$)|" + AFTER_OPTION + "[^&;][^&]*");

    private static final Pattern LOGIN_IN_URI = Pattern.compile(AFTER_USER + ".+(?=@)", Pattern.DOTALL);
    /** A message may quote a URI that Baton was never given. There a space ends the URI. */
    private static final Pattern IN_MESSAGE = Pattern.compile(
            "(?i)(?<=;password=)\\S+?(?=(?<!\\\\);|\\s|$)|" + AFTER_OPTION + "[^&\\s]+|" + AFTER_USER + "\\S+(?=@)");

    private static final Pattern SEPARATORS = Pattern.compile("[/?#@,:=&]+");
    private static final Pattern FIRST_OPTION = Pattern.compile("\\?[\\w.&-]*=");
    private static final Pattern POSTGRES_FORM = Pattern.compile("(//[^/?@]*/|//$)?[^/?@]*(\\?.*)?");
    /** MySQL's driver accepts user:password@host, but it cuts the password at any of these characters. */
    private static final Pattern CUT_PASSWORD =
            Pattern.compile("[^/]*//([^@]*,[^@]*|.*[/?#].*|.*@[^,]*)@.*", Pattern.DOTALL);
    /** Matches a password whose start is where the port should be, and whose rest looks like a path or like options. */
    private static final Pattern PASSWORD_AS_PORT =
            Pattern.compile("[^/]*//[^/?:\\[(]*:(?!\\d+[/?,])[^@/?]*[/?].*@.*", Pattern.DOTALL);

    private final List<Pattern> secrets = new ArrayList<>();

    /** Makes a redactor that also knows the passwords of this URI, wherever a message quotes them. It may be empty. */
    public Redactor(String uri) {
        List<String> passwords = new ArrayList<>();
        OPTION_IN_URI.matcher(uri).results().map(MatchResult::group).forEach(passwords::add);
        Matcher login = LOGIN_IN_URI.matcher(uri);
        List<String> pieces = List.of();
        if (login.find()) {
            passwords.add(login.group());
            pieces = SEPARATORS.splitAsStream(login.group()).toList();
        }
        passwords.sort(Comparator.comparing(String::length).reversed());
        passwords.forEach(password -> secrets.add(Pattern.compile(password, Pattern.LITERAL)));
        // A client that cuts a password at a separator quotes a piece of it as the host, the port or an option.
        pieces.stream()
                .filter(piece -> !piece.isEmpty())
                .forEach(piece -> secrets.add(Pattern.compile("(?<!\\w)" + Pattern.quote(piece) + "(?!\\w)")));
    }

    /** Returns the text with all passwords masked. The text may be a URI, or a message that quotes one. */
    public String redact(String text) {
        String clean = text;
        for (Pattern secret : secrets) {
            clean = secret.matcher(clean).replaceAll(MASK);
        }
        return IN_MESSAGE.matcher(clean).replaceAll(MASK);
    }

    /** Returns the exception itself if it shows no password, or else a copy of it and its causes that shows none. */
    public Throwable redact(Throwable failure) {
        return redact(failure, MAX_CAUSES);
    }

    @SuppressWarnings("ReferenceEquality") // The same object means that the cause needed no change.
    private Throwable redact(Throwable failure, int causesLeft) {
        String message = String.valueOf(failure.getMessage());
        String clean = redact(message);
        Throwable cause = failure.getCause();
        Throwable cleanCause = cause == null || causesLeft == 0 ? null : redact(cause, causesLeft - 1);
        if (clean.equals(message) && cause == cleanCause && failure.getSuppressed().length == 0) {
            return failure;
        }
        Throwable copy = new Exception(clean, cleanCause);
        copy.setStackTrace(failure.getStackTrace());
        return copy;
    }

    /**
     * Refuses a JDBC URL whose driver would take a part of the password for a host or a port. Drivers write such parts to
     * their own logs, where nobody can mask them.
     *
     * @throws IllegalArgumentException if the URL is of that kind. The message says how to write it
     */
    public static void checkJdbcUrl(String url) {
        String[] parts = url.split(":", 3);
        if (parts.length < 3) {
            return;
        }
        String kind = parts[1].toLowerCase(Locale.ROOT);
        String rest = parts[2];
        String address = FIRST_OPTION.split(rest, 2)[0];
        boolean passwordAsPort = PASSWORD_AS_PORT.matcher(rest).matches();
        boolean misread = switch (kind) {
            case "postgresql" ->
                passwordAsPort
                        || address.contains("@")
                        || !POSTGRES_FORM.matcher(rest).matches();
            case "mariadb" -> passwordAsPort || address.contains("@");
            case "mysql" -> passwordAsPort || CUT_PASSWORD.matcher(address).matches();
            default -> false;
        };
        if (misread) {
            throw new IllegalArgumentException(
                    "The JDBC URL must look like jdbc:" + kind + "://host:port/database?user=...&password=...");
        }
    }
}
