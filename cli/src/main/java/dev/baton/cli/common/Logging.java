package dev.baton.cli.common;

import dev.baton.terminal.Terminal;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Silences the drivers, whose logs are noisy and may quote a URI. SLF4J is bound to java.util.logging. */
public final class Logging {
    // A logger forgets its settings once nothing refers to it.
    private static final Logger BATON = Logger.getLogger("dev.baton");

    private Logging() {}

    /** Shows nothing. */
    public static void silence() {
        LogManager.getLogManager().reset();
        Logger.getLogger("").setLevel(Level.OFF);
    }

    /** Shows Baton's own messages, such as that it waits for a store's guard, as one line each. */
    public static void showOnlyBaton() {
        silence();
        BATON.setLevel(Level.INFO);
        BATON.addHandler(new Handler() {
            @Override
            public void publish(LogRecord entry) {
                Terminal.note(entry.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
    }
}
