package dev.baton.support.records;

import dev.baton.StoreUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a batch of operations on one record, with one write. It starts from the record as this client last saw it,
 * so without contention it needs no read. If another client has written since, it starts again from the newer record.
 */
final class Updater {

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
    private final RecordStore.Limits limits;

    Updater(RecordStore records, ServerClock clock, DataLossGuard guard, Duration lease) {
        this.records = records;
        this.clock = clock;
        this.guard = guard;
        this.lease = lease;
        this.limits = records.limits();
    }

    Outcome apply(ActiveRecord record, VersionedRecord lastSeen, List<Operation.Queued> batch) {
        String key = lastSeen.key();
        if (count(batch, Operation.Kind.POLL) == batch.size()) {
            VersionedRecord polled = clock.observe(() -> records.poll(key));
            // A poll reports a grant only for a claim that this client made earlier.
            guard.confirm(polled, true);
            return new Outcome(polled, applyAll(batch, new Step(polled, clock, lease, limits)));
        }
        // A result that is not confirmed by a write must come from a fresh read.
        boolean fresh = count(batch, Operation.Kind.READ) > 0;
        VersionedRecord base = fresh ? read(key) : lastSeen;
        boolean peeked = false;
        long lastReported = lastSeen.version();
        while (true) {
            boolean lostRace = false;
            Step step = new Step(base, clock, lease, limits);
            if (fresh || peeked || !step.mayHaveExpired()) {
                List<Runnable> completions = applyAll(batch, step);
                VersionedRecord after =
                        step.needsWrite() ? write(step, batch, peeked, record.pacer) : fresh ? base : null;
                if (after != null) {
                    guard.confirm(after, record.hasOwnClaimIn(base));
                    step.stored(after.version(), clock);
                    return new Outcome(after, completions);
                }
                lostRace = step.needsWrite();
            }
            if (batch.stream().allMatch(queued -> clock.local() > queued.deadline())) {
                throw new StoreUnavailableException(
                        "The store is slow, or many clients are changing one name, so a call was not stored in time.");
            }
            VersionedRecord reported = record.newestKnown();
            if (lostRace && isLikelyDeleted(base, record, batch)) {
                base = VersionedRecord.absent(key, base.serverTime());
                peeked = false;
                fresh = false;
            } else if (lostRace && reported.version() > Math.max(lastReported, base.version())) {
                // The watch has already brought the winner's write, which saves a read.
                lastReported = reported.version();
                base = reported;
                peeked = false;
                fresh = false;
            } else {
                VersionedRecord newest = lostRace ? peek(key) : null;
                peeked = newest != null;
                fresh = !peeked;
                base = newest != null ? newest : read(key);
            }
        }
    }

    /**
     * A client that locks and unlocks a name in a loop can change its record sooner than another can read and write it, so
     * the other would never get in. To create the record needs no read, and succeeds between any two of those holds.
     */
    private static boolean isLikelyDeleted(
            VersionedRecord outdated, ActiveRecord record, List<Operation.Queued> batch) {
        return count(batch, Operation.Kind.CLAIM) == batch.size()
                && outdated.content() != null
                && RecordContent.queueOf(outdated.key(), outdated.content()).waiters() == 0
                && !record.hasOwnClaimIn(outdated);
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

    private @Nullable VersionedRecord peek(String key) {
        return clock.<@Nullable VersionedRecord>observe(() -> records.peek(key));
    }

    private @Nullable VersionedRecord write(Step step, List<Operation.Queued> batch, boolean peeked, WritePacer pacer) {
        RecordContent content = step.content();
        pacer.beforeWrite(clock.local());
        long sent = clock.local();
        VersionedRecord written = write(step.base(), peeked, content);
        if (written == null) {
            pacer.lost(sent, clock.local(), firstPlaceOf(batch, step.base()));
        } else {
            pacer.won(sent, clock.local(), content == null);
        }
        return written;
    }

    private @Nullable VersionedRecord write(VersionedRecord base, boolean peeked, @Nullable RecordContent content) {
        String key = base.key();
        if (peeked && base.content() != null) {
            return guard.write(() -> records.replacePeeked(base, content));
        }
        if (Keys.isQueue(key) && content == null) {
            return records.deleteQueue(key, base.version()) ? VersionedRecord.absent(key, base.serverTime()) : null;
        }
        if (Keys.isQueue(key) && content != null && base.content() == null) {
            return guard.write(() -> records.createQueue(key, content));
        }
        return guard.write(() -> records.compareAndSet(key, base.version(), content));
    }

    private static long firstPlaceOf(List<Operation.Queued> batch, VersionedRecord record) {
        if (!Keys.isQueue(record.key())) {
            return Integer.MAX_VALUE;
        }
        QueueContent queue = RecordContent.queueOf(record.key(), record.content());
        return batch.stream()
                .mapToLong(queued -> queue.placeFromFront(queued.operation().claimId()))
                .min()
                .orElseThrow();
    }

    private static int count(List<Operation.Queued> batch, Operation.Kind kind) {
        int count = 0;
        for (Operation.Queued queued : batch) {
            count += queued.operation().kind() == kind ? 1 : 0;
        }
        return count;
    }
}
