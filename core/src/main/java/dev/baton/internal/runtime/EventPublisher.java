package dev.baton.internal.runtime;

import dev.baton.BatonListener;
import dev.baton.LossReason;
import dev.baton.StoreException;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.claims.LockSpec;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells listeners and the log what happens. An outage is logged when it starts and now and then, not per failure. */
public final class EventPublisher {
    private static final Logger log = LoggerFactory.getLogger("dev.baton.Baton");
    private static final long REMINDER = TimeUnit.SECONDS.toNanos(30);
    /** An outage that soon follows another is logged once it has lasted this long, so that flapping floods no log. */
    private static final long LASTING = TimeUnit.SECONDS.toNanos(1);

    private final List<BatonListener> listeners;
    private final Scheduler scheduler;
    private final AtomicReference<@Nullable Moment> lastWarning = new AtomicReference<>();
    private volatile @Nullable Moment failingSince;
    private volatile boolean recoveryUntold;

    public EventPublisher(List<BatonListener> listeners, Scheduler scheduler) {
        this.listeners = listeners;
        this.scheduler = scheduler;
    }

    public void acquired(LockSpec spec, Duration waited) {
        tell(listener -> listener.acquired(spec.name(), spec.kind(), waited));
    }

    public void timedOut(LockSpec spec, Duration waited) {
        tell(listener -> listener.timedOut(spec.name(), spec.kind(), waited));
    }

    public void released(LockSpec spec, Duration held) {
        tell(listener -> listener.released(spec.name(), spec.kind(), held));
    }

    public void lost(LockSpec spec, String thread, Duration held, LossReason reason) {
        log.warn("Thread {} has lost the {} because {}", Names.quote(thread), spec, reason.description());
        tell(listener -> listener.lost(spec.name(), spec.kind(), held, reason));
    }

    public void batchRan(String name, int size, Duration took, boolean failed) {
        tell(listener -> listener.batchRan(name, size, took, failed));
    }

    public void storeFailed(StoreException failure) {
        storePaused(String.valueOf(failure.getMessage()));
        if (failure instanceof StoreUnavailableException unavailable) {
            tell(listener -> listener.storeFailed(unavailable));
        }
    }

    public void storePaused(String reason) {
        if (isWorthAWarning()) {
            log.warn("The lock store is unavailable, and Baton keeps trying: {}", reason);
        }
    }

    /** Notes that the store is unavailable now. */
    public boolean isWorthAWarning() {
        Moment now = scheduler.now();
        Moment last = lastWarning.get();
        Moment since = Objects.requireNonNullElse(failingSince, now);
        failingSince = since;
        boolean anew = !recoveryUntold && now.since(since) >= LASTING;
        if ((last == null || anew || now.since(last) >= REMINDER) && lastWarning.compareAndSet(last, now)) {
            recoveryUntold = true;
            return true;
        }
        return false;
    }

    public void storeAnswered() {
        if (failingSince != null) {
            failingSince = null;
        }
        if (recoveryUntold) {
            recoveryUntold = false;
            log.info("The lock store answers again");
        }
    }

    private void tell(Consumer<BatonListener> event) {
        for (BatonListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException | Error e) {
                log.error("A BatonListener failed", e);
            }
        }
    }
}
