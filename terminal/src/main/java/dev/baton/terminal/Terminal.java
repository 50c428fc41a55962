package dev.baton.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The two output streams, and what each can show. Java cannot tell for each stream whether it is a terminal, so the
 * launcher script lists those that are in the system property {@code baton.terminals}, as in {@code out,err}.
 */
public final class Terminal {
    /** Results. It is buffered, and flushed at exit. */
    public static final PrintWriter OUT = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);

    /** Everything that is not a result. */
    public static final PrintWriter ERR = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\n]]");

    private Terminal() {}

    /** Tells whether stdout is a terminal that understands escape sequences. */
    public static boolean outIsScreen() {
        return isScreen("out");
    }

    /** Tells whether stderr is a terminal that understands escape sequences. */
    public static boolean errIsScreen() {
        return isScreen("err");
    }

    private static boolean isScreen(String stream) {
        return System.getProperty("baton.terminals", "").contains(stream) && !"dumb".equals(System.getenv("TERM"));
    }

    /** Tells whether stdout may carry colour. */
    public static boolean hasColour() {
        return outIsScreen() && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
    }

    /** Makes a message of any origin safe to print as one line. */
    public static String oneLine(String message) {
        return printable(message.lines().map(String::strip).collect(Collectors.joining(" ")));
    }

    /** Escapes all characters that could control a terminal, as JSON does. Line feeds and existing escapes stay. */
    public static String printable(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(match.group()
                        .chars()
                        .mapToObj(unit -> String.format(Locale.ROOT, "\\u%04x", unit))
                        .collect(Collectors.joining())));
    }
}
