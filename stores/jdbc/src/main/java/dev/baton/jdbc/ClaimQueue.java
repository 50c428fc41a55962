package dev.baton.jdbc;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The rules of one name's queue, applied in memory while a {@link Batch} has the name locked. Only the front of a long
 * queue is read, and the claims that operations name, so their cost does not grow with the number of waiters.
 */
final class ClaimQueue {
    /** A database does not forget commits, and a claim that was dropped with its table is never granted. */
    static final String TERM = "sql";

    private static final long NEXT_IN_LINE_MICROS = TimeUnit.SECONDS.toMicros(2);
    private static final long ALL = Long.MAX_VALUE;

    private final Key key;
    private final Batch batch;
    private final NavigableMap<Long, ClaimRow> live = new TreeMap<>();
    /** Includes the rows that were removed, so that reading on does not bring them back. */
    private final Map<String, ClaimRow> seen = new HashMap<>();
    /** Every row up to this place has been read. */
    private long readTo = ALL;

    ClaimQueue(Key key, Batch batch) {
        this.key = key;
        this.batch = batch;
    }

    /** Takes in a row from the table, and drops it if it has expired. */
    void load(ClaimRow row) {
        if (seen.putIfAbsent(row.id, row) != null) {
            return;
        }
        if (row.isExpiredAt(now())) {
            batch.delete(row);
        } else {
            live.put(row.place, row);
        }
    }

    /** Notes that the table may have rows after this place. */
    void continuesAfter(long place) {
        readTo = place;
    }

    boolean mayHaveUnread(String claimId) {
        return readTo != ALL && !seen.containsKey(claimId);
    }

    private long now() {
        return batch.now();
    }

    Answer claim(Claim claim, boolean queue) throws SQLException {
        grantWhatFits();
        if (seen.containsKey(claim.id())) {
            return renew(claim);
        }
        if (!live.isEmpty() && first().capacity != claim.capacity()) {
            return new Answer.Mismatch(first().capacity);
        }
        ClaimRow row = new ClaimRow(key, claim, batch.nextPlace(key), now());
        seen.put(row.id, row);
        live.put(row.place, row);
        grantWhatFits();
        if (!row.granted && !queue) {
            live.remove(row.place);
            return batch.isPaused() ? paused() : new Answer.Busy(Duration.ZERO, holder());
        }
        return extend(row);
    }

    Answer renew(Claim claim) throws SQLException {
        ClaimRow row = find(claim.id());
        if (row != null && !row.revoked) {
            row.label = claim.label();
            row.weight = Math.min(row.weight, claim.weight());
        }
        grantWhatFits();
        if (row == null) {
            return new Answer.Gone();
        }
        if (row.revoked) {
            row.newsFor = ClaimRow.NOBODY;
            batch.save(row);
            return new Answer.Revoked();
        }
        return extend(row);
    }

    boolean release(String claimId) throws SQLException {
        ClaimRow row = find(claimId);
        if (row != null) {
            live.remove(row.place);
            batch.delete(row);
        }
        grantWhatFits();
        return row != null;
    }

    boolean revoke(String claimId) {
        ClaimRow row = find(claimId);
        if (row == null || !row.granted) {
            return false;
        }
        row.revoked = true;
        batch.tell(row);
        batch.requireDurability();
        return true;
    }

    /** Grants each claim that fits with all before it, reading on until one does not. */
    void grantWhatFits() throws SQLException {
        long used = 0;
        long place = 0;
        while (!batch.isPaused()) {
            Map.Entry<Long, ClaimRow> next = live.higherEntry(place);
            if (readTo != ALL && (next == null || next.getKey() > readTo)) {
                readOn();
                continue;
            }
            if (next == null || used + next.getValue().weight > next.getValue().capacity) {
                return;
            }
            ClaimRow row = next.getValue();
            used += row.weight;
            place = row.place;
            if (!row.granted) {
                row.granted = true;
                row.since = now();
                batch.tell(row);
            }
        }
    }

    private void readOn() throws SQLException {
        int limit = 4 * seen.size();
        List<ClaimRow> rows = batch.readAfter(key, readTo, limit);
        rows.forEach(this::load);
        readTo = rows.size() < limit ? ALL : rows.get(rows.size() - 1).place;
    }

    private Answer extend(ClaimRow row) {
        row.expiresAt = now() + TimeUnit.MICROSECONDS.convert(batch.lease());
        row.newsFor = ClaimRow.NOBODY;
        batch.save(row);
        batch.requireDurability();
        if (row.granted) {
            return new Answer.Granted(row.place, batch.lease());
        }
        if (batch.isPaused()) {
            return paused();
        }
        return new Answer.Waiting(batch.lease(), until(recheckAt(row)), TERM, holder());
    }

    /** Nobody is told when a claim expires, so a waiter asks again when one at the front may have. */
    private long recheckAt(ClaimRow waiter) {
        long time = waiter.expiresAt;
        for (ClaimRow ahead : live.headMap(waiter.place).values()) {
            time = Math.min(time, ahead.expiresAt);
            if (!ahead.granted) {
                return time;
            }
        }
        return Math.min(time, now() + NEXT_IN_LINE_MICROS);
    }

    /** Counts only the claims that have been read. */
    Position positionOf(ClaimRow waiter) {
        return Position.behind(live.headMap(waiter.place).values(), now());
    }

    private Answer paused() {
        return new Answer.Paused(until(batch.pausedUntil()), until(batch.pausedUntil()), Marker.PAUSE_REASON);
    }

    private Duration until(long time) {
        return Duration.of(time - now(), ChronoUnit.MICROS).plusMillis(2);
    }

    @Nullable
    ClaimRow find(String claimId) {
        ClaimRow row = seen.get(claimId);
        return row != null && live.containsKey(row.place) ? row : null;
    }

    private ClaimRow first() {
        return live.firstEntry().getValue();
    }

    private @Nullable String holder() {
        return !live.isEmpty() && first().granted ? first().label : null;
    }
}
