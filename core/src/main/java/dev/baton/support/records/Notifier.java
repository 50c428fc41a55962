package dev.baton.support.records;

import dev.baton.spi.Claim;
import dev.baton.spi.StoreListener;
import dev.baton.support.Effects;
import dev.baton.support.PeriodicTask;
import dev.baton.support.PollInterval;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells the engine when other clients have granted or revoked this client's claims, or changed a watched cell. While this
 * client waits for something, it watches the store. If the store has no watch, the watch is broken or the queue is long, it
 * polls.
 */
final class Notifier {
    private static final long POLL_BESIDE_WATCH_NANOS = TimeUnit.SECONDS.toNanos(2);
    /** Keeps one client to about a thousand polls a second, however many names it waits for. */
    private static final long POLL_NANOS_PER_RECORD = TimeUnit.MILLISECONDS.toNanos(1);

    /** A watch sends each change of a queue to every waiting client. With more waiters than this, polls cost less. */
    private static final int MAX_WAITERS_FOR_WATCH = 16;

    private final Dispatcher dispatcher;
    private final DataLossGuard guard;
    private final ServerClock clock;
    private final StoreListener listener;
    private final PeriodicTask.Timer timer;
    private final PollInterval interval = new PollInterval();
    /** The keys of the records that this client waits for, each with whether it is worth a watch. */
    private final Map<String, Boolean> awaited = new ConcurrentHashMap<>();

    private final WatchManager watch;

    Notifier(
            RecordStore records,
            Dispatcher dispatcher,
            DataLossGuard guard,
            ServerClock clock,
            StoreListener listener,
            PeriodicTask.Timer timer) {
        this.dispatcher = dispatcher;
        this.guard = guard;
        this.clock = clock;
        this.listener = listener;
        this.timer = timer;
        this.watch = new WatchManager(
                records,
                dispatcher,
                guard,
                clock,
                this::changed,
                () -> awaited.keySet().forEach(this::poll));
    }

    /** Finds what the engine must be told about a record, and plans its next poll. Call it under the record's monitor, and the result outside. */
    Runnable findChanges(ActiveRecord record) {
        Effects notifications = new Effects();
        VersionedRecord seen = record.lastSeen;
        if (!record.cellWatchers.isEmpty() && record.reportedVersion != seen.version()) {
            record.reportedVersion = seen.version();
            record.cellWatchers.forEach(notifications::add);
        }
        if (!record.claims.isEmpty() || !record.waiters.isEmpty()) {
            findClaimChanges(record, RecordContent.queueOf(record.key, seen.content()), notifications);
        }
        long pollNumber = ++record.pollNumber;
        if (record.isWaiting()) {
            boolean worthWatching = record.waiters.isEmpty()
                    || RecordContent.queueOf(record.key, seen.content()).waiters() <= MAX_WAITERS_FOR_WATCH;
            awaited.put(record.key, worthWatching);
            if (worthWatching) {
                notifications.add(watch::open);
            }
            long delay = nanosUntilPoll(record);
            notifications.add(() -> timer.schedule(delay, () -> pollIfLatest(record, pollNumber)));
        }
        stopPollingIfUnneeded(record);
        return notifications.take();
    }

    /** Call this under the record's monitor. */
    void stopPollingIfUnneeded(ActiveRecord record) {
        if (!record.isWaiting()) {
            record.pollNumber++;
            awaited.remove(record.key);
        }
    }

    /** Waiters are granted in order, so this stops at the first one that still waits. */
    private void findClaimChanges(ActiveRecord record, QueueContent queue, Effects notifications) {
        while (!record.waiters.isEmpty()) {
            String id = record.waiters.firstEntry().getValue();
            QueueContent.Entry entry = record.claims.contains(id) ? queue.byId().get(id) : null;
            if (entry != null && !entry.claim().isGranted()) {
                break;
            }
            record.waiters.pollFirstEntry();
            if (entry != null && !entry.claim().revoked() && guard.pause() == null) {
                long grant = guard.grantNumber(
                        entry.numbered(record.lastSeen.version()).grant());
                interval.granted(id);
                notifications.add(() -> listener.granted(id, grant, Step.TERM, queue.waiters()));
            } else if (record.claims.contains(id)) {
                notifications.add(() -> listener.wake(id));
            }
        }
        for (QueueContent.Entry revoked : queue.revoked().values()) {
            if (record.claims.remove(revoked.claim().id())) {
                notifications.add(() -> listener.wake(revoked.claim().id()));
            }
        }
    }

    private long nanosUntilPoll(ActiveRecord record) {
        long least = POLL_NANOS_PER_RECORD * (awaited.size() - 1);
        if (watch.isOpen()) {
            return Math.max(POLL_BESIDE_WATCH_NANOS, 100 * least);
        }
        if (record.waiters.isEmpty()) {
            return Math.max(PollInterval.forCells(0), least);
        }
        QueueContent queue = RecordContent.queueOf(record.key, record.lastSeen.content());
        QueueContent.Entry holder = queue.firstHolder();
        QueueContent.Entry next = Objects.requireNonNull(queue.firstWaiter());
        Claim sample = next.claim().claim();
        long ahead = Math.min(queue.waiters(), Math.max(0, record.waiters.firstKey() - next.place()));
        int turns = 1 + (int) (ahead * sample.weight() / sample.capacity());
        long turnAge = holder == null
                ? 0
                : Math.max(0, clock.earliest() - holder.claim().since());
        // Each turn ends with a write, so a waiter that is far back can sleep for long.
        long untilNext = Math.min((turns - 1) * 1000L * record.pacer.roundTrip() / 2, POLL_BESIDE_WATCH_NANOS);
        return Math.max(interval.nanos(turns, 1000 * turnAge, 0), Math.max(untilNext, least));
    }

    private void pollIfLatest(ActiveRecord record, long pollNumber) {
        synchronized (record) {
            if (record.pollNumber != pollNumber || record.running) {
                return;
            }
        }
        poll(record.key);
    }

    void poll(String key) {
        dispatcher.submit(key, Operation.of(Operation.Kind.POLL, "", step -> {}));
    }

    private void changed(String key, long version, @Nullable RecordContent content) {
        ActiveRecord record = dispatcher.find(key);
        if (record == null) {
            return;
        }
        Runnable notifications;
        synchronized (record) {
            if (content != null && version <= record.lastSeen.version()) {
                return;
            }
            if (content != null) {
                record.lastSeen = new VersionedRecord(key, version, content, Instant.EPOCH);
                // A running batch may be about to add a waiter, so it looks for changes itself when it ends.
                notifications = record.running ? () -> {} : findChanges(record);
            } else {
                // A deletion has no version to put it in order, so the record is read.
                notifications = record.isWaiting() ? () -> poll(key) : () -> {};
            }
        }
        notifications.run();
    }

    void released(String claimId) {
        interval.released(claimId);
    }

    /** Opens the watch now, for a store whose watch costs nothing. */
    void watchAlways() {
        watch.open();
    }

    /** Does what is due from time to time. */
    void tick() {
        if (awaited.isEmpty() || awaited.containsValue(true)) {
            watch.tick(!awaited.isEmpty());
        } else {
            watch.stop();
        }
    }

    void close() {
        watch.close();
    }
}
