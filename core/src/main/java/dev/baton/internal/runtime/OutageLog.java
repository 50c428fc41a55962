package dev.baton.internal.runtime;

import dev.baton.Baton;
import dev.baton.support.AsyncLogger;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Logs an outage of the store when it starts, now and then while it lasts, and when it ends. */
final class OutageLog {
    private static final Logger LOG = AsyncLogger.of(Baton.class);
    private static final long REMINDER_INTERVAL = TimeUnit.SECONDS.toNanos(30);

    /** An outage that soon follows another is logged only once it has lasted this long, so flapping floods no log. */
    private static final long LASTING = TimeUnit.SECONDS.toNanos(1);

    private final Scheduler scheduler;
    private final AtomicReference<@Nullable Moment> lastWarning = new AtomicReference<>();
    private volatile @Nullable Moment failingSince;
    private volatile boolean warned;

    OutageLog(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Notes that the store is unavailable now, and returns whether that was logged. */
    boolean failed(String reason) {
        Moment now = scheduler.now();
        Moment last = lastWarning.get();
        Moment since = Objects.requireNonNullElse(failingSince, now);
        failingSince = since;
        boolean due = last == null || (!warned && now.since(since) >= LASTING) || now.since(last) >= REMINDER_INTERVAL;
        if (!due || !lastWarning.compareAndSet(last, now)) {
            return false;
        }
        warned = true;
        LOG.warn("The lock store is unavailable, and Baton keeps trying: {}", reason);
        return true;
    }

    void answered() {
        if (failingSince != null) {
            failingSince = null;
        }
        if (warned) {
            warned = false;
            LOG.info("The lock store answers again");
        }
    }
}
