package dev.baton.cli.common;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Hides the logs of the drivers, which are noisy and may quote a URI. SLF4J is bound to java.util.logging. */
public final class Logging {
    // A logger forgets its settings once nothing refers to it.
    private static final Logger BATON = Logger.getLogger("dev.baton");

    private Logging() {}

    /** Shows nothing. */
    public static void silence() {
        LogManager.getLogManager().reset();
        Logger.getLogger("").setLevel(Level.OFF);
    }

    /** Shows Baton's own warnings, such as the one about waiting for a store's guard, as one line each. */
    public static void showOnlyBaton() {
        silence();
        BATON.setLevel(Level.WARNING);
        BATON.addHandler(new Handler() {
            @Override
            public void publish(LogRecord entry) {
                Messages.print(entry.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
    }
}
