package dev.baton.support.records;

import dev.baton.StoreUnavailableException;
import dev.baton.spi.Answer;
import dev.baton.spi.Cell;
import dev.baton.spi.StoreContext;
import dev.baton.support.AsyncLogger;
import dev.baton.support.Durations;
import dev.baton.support.queue.QueuedClaim;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Notices that the server has lost data, because it restarted empty or was restored from a backup. Holders from before
 * the loss may still be valid, so all clients then withhold grants for the longest lease.
 *
 * <p>A loss shows as a missing or different {@link Marker}, or as a version that is lower than an earlier one. The marker
 * costs a read of its own only if a reply has neither the marker nor a claim that this client made earlier.
 */
final class DataLossGuard {
    private static final Logger LOG = AsyncLogger.of(DataLossGuard.class);
    private static final long REFRESH_INTERVAL_MICROS = 5_000_000;
    private static final Duration LONGEST_WAIT_TO_CONNECT = Duration.ofSeconds(65);
    private static final Duration RECHECK = Duration.ofSeconds(1);

    private final RecordStore records;
    private final ServerClock clock;
    private final StoreContext context;
    private final boolean outlivesClients;
    private final AtomicReference<Marker> marker = new AtomicReference<>(Marker.NONE);
    private final AtomicLong highestVersion = new AtomicLong();
    /** The local time at which the marker was last read. */
    private volatile long readAt;
    /** Other clients can extend a pause, so the marker has to be read once more after its end. */
    private volatile boolean readDuringPause;

    /**
     * Makes a guard that has not read the marker yet.
     *
     * @param outlivesClients false for a store in this JVM, which cannot lose its data while a holder lives on
     */
    DataLossGuard(RecordStore records, ServerClock clock, StoreContext context, boolean outlivesClients) {
        this.records = records;
        this.clock = clock;
        this.context = context;
        this.outlivesClients = outlivesClients;
    }

    /** Makes a write, and checks that its version is above those of all earlier writes. */
    @Nullable
    VersionedRecord write(Supplier<@Nullable VersionedRecord> write) {
        Marker known = marker();
        long highestBefore = highestVersion.get();
        VersionedRecord written = clock.<@Nullable VersionedRecord>observe(write);
        if (written != null && written.content() != null) {
            if (written.version() <= highestBefore) {
                refresh(records::read, known, true);
            }
            highestVersion.accumulateAndGet(written.version(), Math::max);
        }
        return written;
    }

    /** Returns the version of this client's latest write. */
    long highestVersion() {
        return highestVersion.get();
    }

    /**
     * Makes sure that the marker is up to date for a reply that has just arrived.
     *
     * @param provesNoLoss true if the call has found a claim that this client made earlier
     */
    void confirm(VersionedRecord reply, boolean provesNoLoss) {
        boolean upToDate = reply.marker() != null
                ? Marker.of(reply.marker()).equals(marker())
                : provesNoLoss && clock.local() - readAt < REFRESH_INTERVAL_MICROS;
        if (!upToDate || (readDuringPause && pause() == null)) {
            refresh(records::poll, marker(), false);
        }
    }

    /** Reads the marker, and creates or updates it if that is needed. Returns the server's time. */
    Instant refresh() {
        return refresh(records::read, marker(), false);
    }

    private Instant refresh(Function<String, VersionedRecord> read, Marker known, boolean versionsFell) {
        while (true) {
            long sent = clock.local();
            long earliest = clock.earliest();
            VersionedRecord record = clock.observe(() -> read.apply(RecordStore.MARKER));
            Marker stored = Marker.of(record.content());
            Marker wanted = context.lookOnly() ? stored : update(known, stored, versionsFell);
            if (wanted.equals(stored)
                    || records.compareAndSet(RecordStore.MARKER, record.version(), wanted.toRecord()) != null) {
                if (wanted.createdAt() != known.createdAt()) {
                    highestVersion.set(0);
                }
                marker.accumulateAndGet(wanted, (old, fresh) -> isOlder(fresh, old) ? old : fresh);
                clock.setLongestLease(marker().longestLease());
                readDuringPause = marker().pausedUntil() > Math.max(earliest, ServerClock.micros(record.serverTime()));
                readAt = sent;
                return record.serverTime();
            }
        }
    }

    /** Several threads may read the marker at once, and the slowest must not undo what the others have learnt. */
    private static boolean isOlder(Marker one, Marker other) {
        return one.createdAt() < other.createdAt() || one.pausedUntil() < other.pausedUntil();
    }

    private Marker update(Marker known, Marker stored, boolean versionsFell) {
        long now = clock.latestAt(clock.local());
        long lease = Math.max(ServerClock.micros(context.lease()), stored.longestLease());
        if (!known.exists()) {
            // A new client cannot tell a first use from a loss of all data, whose holders had leases like its own.
            long createdAt = stored.exists() ? stored.createdAt() : now;
            boolean pausing = outlivesClients && (!stored.exists() || stored.pausedUntil() > now);
            long pausedUntil = Math.max(stored.pausedUntil(), pausing ? createdAt + lease : 0);
            return new Marker(createdAt, lease, stored.lostAt(), pausedUntil);
        }
        if (stored.createdAt() == known.createdAt() && !versionsFell) {
            return stored;
        }
        // Another client may have made the new marker already, with or without knowing of the loss.
        long lostAt =
                stored.createdAt() > known.createdAt() ? stored.createdAt() : Math.max(now, known.createdAt() + 1);
        long longest = Math.max(lease, known.longestLease());
        return new Marker(lostAt, longest, lostAt, Math.max(stored.pausedUntil(), lostAt + longest));
    }

    Marker marker() {
        return Objects.requireNonNull(marker.get());
    }

    long grantNumber(long version) {
        return marker().createdAt() + version;
    }

    /** Returns what to answer in place of a grant, or null if grants may be made. */
    Answer.@Nullable Paused pause() {
        long pausedUntil = marker().pausedUntil();
        long left = pausedUntil == 0 ? 0 : pausedUntil - clock.earliest();
        if (left <= 0) {
            return null;
        }
        Duration remaining = Duration.of(left, ChronoUnit.MICROS);
        return new Answer.Paused(
                remaining.compareTo(RECHECK) < 0 ? remaining : RECHECK,
                remaining,
                "The store is new or has lost its data, and earlier holders may still be running.");
    }

    /** Waits until a pause is over, unless it lasts for much more than a minute. */
    void awaitShortPause() {
        Answer.Paused pause = pause();
        if (pause == null || pause.remaining().compareTo(LONGEST_WAIT_TO_CONNECT) > 0) {
            return;
        }
        LOG.warn("{} Baton waits for {} before it grants locks.", pause.reason(), Durations.format(pause.remaining()));
        try {
            for (; pause != null; pause = pause()) {
                TimeUnit.NANOSECONDS.sleep(pause.recheck().toNanos());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("The thread was interrupted while it waited for the store.", e);
        }
    }

    /** Returns the value of {@link Cell#remembersSince}. */
    Instant remembersSince() {
        return outlivesClients ? QueuedClaim.instant(Math.max(1000, marker().lostAt())) : Instant.EPOCH;
    }
}
