package dev.baton.support;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A logger that never blocks its caller. An appender can stall for a long time, for example on a full pipe, and that
 * must not stop a thread that renews leases or does I/O. So one background thread passes all messages on to SLF4J.
 *
 * <p>Formats and arguments are those of SLF4J, including an exception as the last argument. Arguments are turned into
 * text later and on another thread, so pass values that do not change.
 */
public final class Log {
    private static final int CAPACITY = 10_000;
    private static final BoundedMailbox MESSAGES = new BoundedMailbox("log", CAPACITY);

    private final Logger logger;

    private Log(Logger logger) {
        this.logger = logger;
    }

    /** Returns the logger that is named after this class. */
    public static Log of(Class<?> source) {
        return new Log(LoggerFactory.getLogger(source));
    }

    /** Waits up to a second for the messages that are queued, so that they are not lost when the JVM exits. */
    public static void flush() {
        MESSAGES.flush(Duration.ofSeconds(1));
    }

    /** Logs at the level debug. */
    public void debug(String format, @Nullable Object... arguments) {
        if (logger.isDebugEnabled()) {
            post(() -> logger.debug(format, arguments));
        }
    }

    /** Logs at the level info. */
    public void info(String format, @Nullable Object... arguments) {
        if (logger.isInfoEnabled()) {
            post(() -> logger.info(format, arguments));
        }
    }

    /** Logs at the level warn. */
    public void warn(String format, @Nullable Object... arguments) {
        if (logger.isWarnEnabled()) {
            post(() -> logger.warn(format, arguments));
        }
    }

    /** Logs at the level error. */
    public void error(String format, @Nullable Object... arguments) {
        if (logger.isErrorEnabled()) {
            post(() -> logger.error(format, arguments));
        }
    }

    private void post(Runnable message) {
        MESSAGES.post(() -> {
            message.run();
            long dropped = MESSAGES.takeDropped();
            if (dropped > 0) {
                logger.warn("Baton dropped {} log messages because the log was too slow", dropped);
            }
        });
    }
}
