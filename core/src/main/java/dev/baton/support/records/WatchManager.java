package dev.baton.support.records;

import dev.baton.spi.Cells;
import dev.baton.support.Effects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps one watch of the store open while it is needed, and a little longer. */
final class WatchManager {
    private static final long IDLE_MICROS = TimeUnit.SECONDS.toMicros(10);
    private static final long RETRY_MICROS = TimeUnit.SECONDS.toMicros(1);
    /** A client that writes nothing cannot tell that its watch has gone silent, so it replaces it from time to time. */
    private static final long LIFETIME_MICROS = TimeUnit.SECONDS.toMicros(30);

    interface Changes {
        void changed(String key, long version, @Nullable RecordContent content);
    }

    private final class Attempt implements RecordStore.Watcher {
        final long startedAt = clock.local();
        volatile Cells.@Nullable Watch handle;
        volatile long reportedVersion;
        /** The version of this client's latest write at the last tick. The watch must report it by the next one. */
        long dueVersion;

        @Override
        public void changed(String key, long version, @Nullable RecordContent content) {
            reportedVersion = Math.max(reportedVersion, version);
            Effects.runSafely(() -> changes.changed(key, version, content));
        }

        @Override
        public void ended() {
            if (end(this)) {
                onMissedChanges.run();
            }
        }
    }

    private final RecordStore records;
    private final Dispatcher dispatcher;
    private final DataLossGuard guard;
    private final ServerClock clock;
    private final Changes changes;
    private final Runnable onMissedChanges;
    private final AtomicReference<@Nullable Attempt> current = new AtomicReference<>();
    private volatile long neededAt;
    private volatile long nextAttemptAt = Long.MIN_VALUE;
    private volatile boolean closed;

    /**
     * Makes a manager that has no watch yet.
     *
     * @param onMissedChanges is run when a watch has begun or ended, because changes may have been missed
     */
    WatchManager(
            RecordStore records,
            Dispatcher dispatcher,
            DataLossGuard guard,
            ServerClock clock,
            Changes changes,
            Runnable onMissedChanges) {
        this.records = records;
        this.dispatcher = dispatcher;
        this.guard = guard;
        this.clock = clock;
        this.changes = changes;
        this.onMissedChanges = onMissedChanges;
    }

    boolean isOpen() {
        Attempt attempt = current.get();
        return attempt != null && attempt.handle != null;
    }

    /** Starts to open a watch, unless there is one. */
    void open() {
        neededAt = clock.local();
        if (closed || current.get() != null || neededAt < nextAttemptAt) {
            return;
        }
        Attempt attempt = new Attempt();
        if (current.compareAndSet(null, attempt)) {
            nextAttemptAt = neededAt + RETRY_MICROS;
            dispatcher.call(() -> Optional.ofNullable(records.watch(attempt))).whenComplete((handle, failure) -> {
                if (failure != null) {
                    end(attempt);
                } else if (handle.isPresent()) {
                    begin(attempt, handle.get());
                }
            });
        }
    }

    private void begin(Attempt attempt, Cells.Watch handle) {
        attempt.reportedVersion = guard.highestVersion();
        attempt.handle = handle;
        if (closed || !attempt.equals(current.get())) {
            handle.close();
        } else {
            onMissedChanges.run();
        }
    }

    /** Ends a watch that is idle, old or silent. One on a server that has frozen reports nothing, not even its end. */
    void tick(boolean needed) {
        long now = clock.local();
        neededAt = needed ? now : neededAt;
        Attempt attempt = current.get();
        if (attempt == null || attempt.handle == null) {
            return;
        }
        boolean silent = attempt.reportedVersion < attempt.dueVersion;
        attempt.dueVersion = guard.highestVersion();
        if (silent || now - neededAt > IDLE_MICROS || now - attempt.startedAt > LIFETIME_MICROS) {
            attempt.ended();
        }
    }

    /** Ends the watch, until {@link #open} is called again. */
    void stop() {
        Attempt attempt = current.get();
        if (attempt != null) {
            attempt.ended();
        }
    }

    private boolean end(Attempt attempt) {
        boolean wasCurrent = current.compareAndSet(attempt, null);
        Cells.Watch handle = attempt.handle;
        if (wasCurrent && handle != null) {
            handle.close();
        }
        return wasCurrent;
    }

    void close() {
        closed = true;
        Attempt attempt = current.get();
        if (attempt != null) {
            end(attempt);
        }
    }
}
