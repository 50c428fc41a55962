package dev.baton.support;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/**
 * A logger that never blocks its caller, for threads that renew, do I/O or deliver timeouts. One background thread
 * writes the messages. If the application's appender blocks for long, further messages are dropped and counted.
 */
public final class AsyncLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1L;
    private static final int MAX_QUEUED_MESSAGES = 1000;
    private static final AtomicLong DROPPED = new AtomicLong();
    private static final ThreadPoolExecutor WRITER = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_QUEUED_MESSAGES),
            Threads.daemons("log"),
            (message, executor) -> DROPPED.incrementAndGet());

    private final transient Logger target;

    private AsyncLogger(Logger target) {
        this.target = target;
        this.name = target.getName();
    }

    /** Returns a logger with the name of this class. */
    public static Logger of(Class<?> type) {
        return new AsyncLogger(LoggerFactory.getLogger(type));
    }

    /** Waits until all earlier messages are written, but no longer than the timeout. */
    public static void flush(Duration timeout) {
        CountDownLatch written = new CountDownLatch(1);
        WRITER.execute(written::countDown);
        try {
            boolean unused = written.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level, @Nullable Marker marker, String pattern, Object @Nullable [] args, @Nullable Throwable cause) {
        String message = MessageFormatter.basicArrayFormat(pattern, args);
        WRITER.execute(() -> {
            target.atLevel(level).setCause(cause).log(message);
            long dropped = DROPPED.getAndSet(0);
            if (dropped > 0) {
                target.warn("Baton dropped {} log messages, because the log was too slow.", dropped);
            }
        });
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    public boolean isTraceEnabled() {
        return target.isTraceEnabled();
    }

    @Override
    public boolean isDebugEnabled() {
        return target.isDebugEnabled();
    }

    @Override
    public boolean isInfoEnabled() {
        return target.isInfoEnabled();
    }

    @Override
    public boolean isWarnEnabled() {
        return target.isWarnEnabled();
    }

    @Override
    public boolean isErrorEnabled() {
        return target.isErrorEnabled();
    }
}
