package dev.baton.cli.common;

import dev.baton.support.Redactor;
import dev.baton.terminal.Terminal;

/** Writes messages to stderr, one line each and without passwords. */
public final class Messages {
    private static volatile Redactor redactor = new Redactor("");

    private Messages() {}

    /** From now on, masks the passwords of this URI wherever a message quotes them. */
    public static void hidePasswordsOf(String uri) {
        redactor = new Redactor(uri);
    }

    public static void print(String message) {
        Terminal.ERR.println("baton: " + clean(message));
    }

    /** Makes a message of any origin safe to print as one line. */
    public static String clean(String message) {
        return Terminal.oneLine(redactor.redact(message));
    }
}
