package dev.baton.support.records;

import dev.baton.StoreUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a batch of operations on one record, with one write. It starts from the record as this client last saw it,
 * so without contention it needs no read. If another client has written since, it reads the record and starts again.
 */
final class Updater {
    private static final long LONGEST_BACK_OFF_MICROS = 100_000;

    /**
     * What a batch has done.
     *
     * @param record the record afterwards
     * @param completions one for each operation that was carried out. The others need another batch
     */
    record Outcome(VersionedRecord record, List<Runnable> completions) {}

    private final RecordStore records;
    private final ServerClock clock;
    private final DataLossGuard guard;
    private final Duration lease;
    private final int maxQueueLength;

    Updater(RecordStore records, ServerClock clock, DataLossGuard guard, Duration lease) {
        this.records = records;
        this.clock = clock;
        this.guard = guard;
        this.lease = lease;
        this.maxQueueLength = records.limits().queueLength();
    }

    Outcome apply(VersionedRecord lastSeen, List<Operation.Queued> batch) {
        String key = lastSeen.key();
        long start = clock.local();
        if (count(batch, Operation.Kind.POLL) == batch.size()) {
            return withoutWrite(clock.observe(() -> records.poll(key)), batch, start);
        }
        boolean fresh = count(batch, Operation.Kind.READ) > 0;
        VersionedRecord base = fresh ? read(key) : lastSeen;
        int racesLost = 0;
        while (true) {
            long sent = clock.local();
            Step step = new Step(base, clock, lease, maxQueueLength);
            if (fresh || !step.mayHaveExpired()) {
                List<Runnable> completions = applyAll(batch, step);
                VersionedRecord after = step.needsWrite() ? write(step) : fresh ? base : null;
                if (after != null) {
                    guard.confirm(start, !fresh && base.content() != null);
                    step.stored(after.version(), clock);
                    return new Outcome(after, completions);
                }
                if (fresh) {
                    backOff(++racesLost, clock.local() - sent, batch.get(0).deadline());
                }
            }
            base = read(key);
            fresh = true;
        }
    }

    private Outcome withoutWrite(VersionedRecord record, List<Operation.Queued> polls, long start) {
        guard.confirm(start, false);
        return new Outcome(record, applyAll(polls, new Step(record, clock, lease, maxQueueLength)));
    }

    private static List<Runnable> applyAll(List<Operation.Queued> batch, Step step) {
        List<Runnable> completions = new ArrayList<>(batch.size());
        for (int i = 0; i < batch.size() && step.admits(batch.get(i).operation()); i++) {
            completions.add(batch.get(i).operation().applyTo(step));
        }
        return completions;
    }

    private VersionedRecord read(String key) {
        return clock.observe(() -> records.read(key));
    }

    private @Nullable VersionedRecord write(Step step) {
        VersionedRecord base = step.base();
        RecordContent content = step.content();
        return guard.write(() -> content == null && Keys.isQueue(base.key())
                ? records.deleteQueue(base.key(), base.version())
                : records.compareAndSet(base.key(), base.version(), content));
    }

    /** Waits for a random part of some round trips, so that the clients in a race do not collide again. */
    private void backOff(int racesLost, long roundTripMicros, long deadline) {
        if (clock.local() > deadline) {
            throw new StoreUnavailableException(
                    "Too many clients are changing one name at once, so this call could not be stored in time.");
        }
        long longest = Math.min(LONGEST_BACK_OFF_MICROS, roundTripMicros * Math.min(racesLost, 8));
        if (racesLost > 1 && longest > 0) {
            LockSupport.parkNanos(1000 * ThreadLocalRandom.current().nextLong(longest));
        }
    }

    private static int count(List<Operation.Queued> batch, Operation.Kind kind) {
        int count = 0;
        for (Operation.Queued queued : batch) {
            count += queued.operation().kind() == kind ? 1 : 0;
        }
        return count;
    }
}
