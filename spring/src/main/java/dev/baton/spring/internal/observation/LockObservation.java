package dev.baton.spring.internal.observation;

import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import io.micrometer.observation.Observation;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Observes one call of a {@code WithLock} method in two steps: the wait for the lock, and then the hold. */
public final class LockObservation {
    private final Supplier<Step> startHold;
    private Step current;
    private boolean acquired;
    private boolean stopped;

    LockObservation(Step wait, Supplier<Step> startHold) {
        this.current = wait;
        this.startHold = startHold;
    }

    /** Ends the wait and starts the hold. */
    public synchronized void acquired() {
        if (!stopped && !acquired) {
            acquired = true;
            current.stop("acquired");
            current = startHold.get();
        }
    }

    /** Makes the current step the parent of the spans that this thread starts, until the scope is closed. */
    public synchronized Observation.Scope openScope() {
        return current.openScope();
    }

    /** Ends the observation, with the reason why the lock was not acquired or the method failed. */
    public synchronized void stop(@Nullable Throwable failure) {
        if (stopped) {
            return;
        }
        stopped = true;
        Throwable cause = failure == null ? null : Step.unwrap(failure);
        if (cause instanceof CancellationException || (cause == null && !acquired)) {
            current.stop("cancelled");
        } else if (cause == null) {
            current.stop("released");
        } else if (acquired) {
            current.stop(cause instanceof LockLostException ? "lost" : "failed", cause);
        } else if (cause instanceof LockTimeoutException) {
            current.stop("busy");
        } else {
            current.stop("failed", cause);
        }
    }
}
