package dev.baton.support.records;

import dev.baton.support.BatchQueue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A record that this client is using: it has operations, claims or watchers there. All fields are guarded by the
 * object's monitor, which is never held during a call to the server or to the engine.
 */
final class ActiveRecord {
    final String key;
    final WritePacer pacer = new WritePacer();
    final BatchQueue<Operation.Queued> operations = new BatchQueue<>(
            BatchQueue.DEFAULT_LIMIT, queued -> queued.operation().claimId());
    /** This client's claims that were last answered as granted or waiting. */
    final Set<String> claims = new HashSet<>(2);
    /** The ids of those that wait, by their place. */
    final NavigableMap<Long, String> waiters = new TreeMap<>();

    final List<Runnable> cellWatchers = new ArrayList<>(0);

    /** The newest state that is known. Until one is, the guess is that the record is absent. */
    VersionedRecord lastSeen;
    /** The version that the cell's watchers have last heard of. */
    long reportedVersion = -1;
    /** True while a batch runs. One batch at a time keeps the operations in order. */
    volatile boolean running;
    /** True once the dispatcher has removed this object from its map. */
    boolean removed;
    /** Counts the polls that were scheduled, so that only the latest one is made. */
    long pollNumber;

    ActiveRecord(String key) {
        this.key = key;
        this.lastSeen = VersionedRecord.absent(key, Instant.EPOCH);
    }

    synchronized VersionedRecord newestKnown() {
        return lastSeen;
    }

    /** Tells whether this state of the record has a claim that this client made earlier. */
    synchronized boolean hasOwnClaimIn(VersionedRecord state) {
        for (String id : claims) {
            if (RecordContent.queueOf(key, state.content()).byId().get(id) != null) {
                return true;
            }
        }
        return false;
    }

    boolean isWaiting() {
        return !waiters.isEmpty() || !cellWatchers.isEmpty();
    }

    boolean isUnused() {
        return !running && operations.isEmpty() && claims.isEmpty() && !isWaiting();
    }

    /** Notes how a claim stands, which is null if it is gone or revoked. */
    synchronized void track(String claimId, QueueContent.@Nullable Entry entry) {
        if (entry == null || entry.claim().revoked()) {
            claims.remove(claimId);
        } else {
            claims.add(claimId);
        }
        if (entry != null && entry.claim().isGranted()) {
            waiters.remove(entry.place(), claimId);
        } else if (entry != null) {
            waiters.put(entry.place(), claimId);
        }
    }
}
