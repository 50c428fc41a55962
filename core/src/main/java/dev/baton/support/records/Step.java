package dev.baton.support.records;

import dev.baton.LimitExceededException;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.support.Names;
import dev.baton.support.queue.ClaimQueue;
import dev.baton.support.queue.QueueRules;
import dev.baton.support.queue.QueuedClaim;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One record while a batch of operations changes it in memory. It is thrown away if the write loses a race. */
final class Step implements ClaimQueue<RuntimeException> {
    /** The grant numbers stay right through a loss of data, so one term is enough. */
    static final String TERM = "records";

    private final VersionedRecord base;
    private final Duration lease;
    private final RecordStore.Limits limits;
    private final long startedAt;
    private final long earliest;
    private final long latest;

    private @Nullable QueueContent queue;
    private @Nullable RecordContent cell;
    private boolean changed;
    private long storedVersion;
    private Duration trust = Duration.ZERO;

    Step(VersionedRecord base, ServerClock clock, Duration lease, RecordStore.Limits limits) {
        this.base = base;
        this.lease = lease;
        this.limits = limits;
        this.startedAt = clock.local();
        this.earliest = clock.earliest();
        this.latest = clock.latestAt(startedAt);
        this.cell = base.content();
    }

    /** Returns the record as it was before this step. */
    VersionedRecord base() {
        return base;
    }

    /** Tells whether something in the record may have expired. Only a fresh reading of the clock may decide that. */
    boolean mayHaveExpired() {
        return latest > firstExpiryOf(base);
    }

    static long firstExpiryOf(VersionedRecord record) {
        if (Keys.isQueue(record.key())) {
            return RecordContent.queueOf(record.key(), record.content()).firstExpiry();
        }
        CellContent cell = RecordContent.cellOf(record.key(), record.content());
        return cell == null ? CellContent.NEVER : cell.expiresAt();
    }

    /**
     * Tells whether the operation can share this step's write. All grants of a write have one number, so none of them may
     * end in it and make room for a conflicting one. A read must not see what is not stored yet.
     */
    boolean admits(Operation<?> operation) {
        if (!changed) {
            return true;
        }
        QueueContent.Entry entry = queue == null ? null : queue.byId().get(operation.claimId());
        return operation.kind() != Operation.Kind.READ
                && (entry == null || entry.claim().grant() != QueueContent.NEW_GRANT);
    }

    boolean needsWrite() {
        return changed && (base.content() != null || content() != null);
    }

    @Nullable
    RecordContent content() {
        return queue == null ? cell : queue.isEmpty() ? null : RecordContent.of(queue);
    }

    /** Notes that the step is stored. Its reply may show that the server's clock was further ahead than assumed. */
    void stored(long version, ServerClock clock) {
        long error = Math.max(0, clock.latestAt(startedAt) - latest);
        storedVersion = version;
        trust = error < ServerClock.micros(lease) ? lease.minus(error, ChronoUnit.MICROS) : Duration.ZERO;
    }

    /** Completes an answer of the queue rules with what is known only after the write. */
    Answer finish(Answer answer, DataLossGuard guard) {
        if (answer instanceof Answer.Granted granted) {
            long version = granted.grant() == QueueContent.NEW_GRANT ? storedVersion : granted.grant();
            Answer.Paused pause = guard.pause();
            return pause != null ? pause : new Answer.Granted(guard.grantNumber(version), trust, granted.waiting());
        }
        if (answer instanceof Answer.Waiting waiting) {
            return new Answer.Waiting(trust, waiting.recheck(), TERM, waiting.holder());
        }
        return answer;
    }

    /** Removes what has expired. */
    void sweep() {
        if (Keys.isQueue(base.key())) {
            QueueRules.grantWhatFits(this, null);
        } else if (cell != null && cellValue() == null) {
            setCell(null, null);
        }
    }

    @Nullable
    String cellValue() {
        return CellContent.valueAt(RecordContent.cellOf(base.key(), cell), earliest);
    }

    void setCell(@Nullable String value, @Nullable Duration keep) {
        long keepMicros = keep == null ? CellContent.NEVER : ServerClock.micros(keep);
        long expiresAt = latest + Math.min(keepMicros, CellContent.NEVER - latest);
        cell = value == null ? null : new CellContent(expiresAt, value).toRecord();
        changed = true;
    }

    /** Returns the queue without its expired claims. */
    QueueContent queue() {
        if (queue == null) {
            QueueContent live =
                    RecordContent.queueOf(base.key(), base.content()).numbered(base.version());
            while (earliest > live.firstExpiry()) {
                live = live.without(
                        Objects.requireNonNull(live.firstToExpire()).claim().id());
                changed = true;
            }
            queue = live;
        }
        return queue;
    }

    @Override
    public long now() {
        return earliest;
    }

    @Override
    public Duration lease() {
        return lease;
    }

    @Override
    public long leaseEnd() {
        return latest + ServerClock.micros(lease);
    }

    @Override
    public String term() {
        return TERM;
    }

    @Override
    public @Nullable QueuedClaim find(String claimId) {
        return claimOf(queue().byId().get(claimId));
    }

    @Override
    public @Nullable QueuedClaim anyHolder() {
        return claimOf(queue().firstHolder());
    }

    @Override
    public @Nullable QueuedClaim firstWaiter() {
        return claimOf(queue().firstWaiter());
    }

    @Override
    public boolean hasRoomFor(Claim claim) {
        return queue().grantedWeight() + claim.weight() <= claim.capacity();
    }

    @Override
    public long firstHolderExpiry() {
        return queue().firstExpiry();
    }

    @Override
    public int countWaiters() {
        return queue().waiters();
    }

    @Override
    public long grantNumber(QueuedClaim waiter) {
        return QueueContent.NEW_GRANT;
    }

    @Override
    public void put(QueuedClaim claim) {
        QueuedClaim old = find(claim.id());
        if (old == null) {
            checkRoomFor(claim.claim());
        }
        // A renewal must never fail for lack of room. Near the server's own limit, it keeps the label that it had.
        boolean keepLabel = queue().length() >= limits.queueLength() * 1.4;
        queue = queue().with(
                        old != null && keepLabel ? withLabel(claim, old.claim().label()) : claim);
        changed = true;
    }

    private void checkRoomFor(Claim claim) {
        if (queue().length() >= limits.queueLength()) {
            throw new LimitExceededException(
                    "claims per name",
                    "The name " + Names.quote(claim.name())
                            + " has reached this store's limit of claims per name. Try again later.");
        }
        long maxClients = limits.clients() * Math.max(10, lease.toSeconds()) / 10;
        if (queue().isFullFor(Claim.clientOf(claim.id()), maxClients)) {
            throw new LimitExceededException(
                    "clients per name",
                    maxClients + " other clients already hold or wait for " + Names.quote(claim.name())
                            + ". Try again later, or give all clients a longer lease, which allows more.");
        }
    }

    @Override
    public void remove(QueuedClaim claim) {
        queue = queue().without(claim.id());
        changed = true;
    }

    /** Does nothing, because each client finds the changes of its own claims in the record. */
    @Override
    public void announce(QueuedClaim claim) {}

    private static QueuedClaim withLabel(QueuedClaim queued, String label) {
        Claim claim = queued.claim();
        Claim relabelled = new Claim(claim.name(), claim.id(), claim.weight(), claim.capacity(), label);
        return new QueuedClaim(relabelled, queued.grant(), queued.revoked(), queued.since(), queued.expiresAt());
    }

    private static @Nullable QueuedClaim claimOf(QueueContent.@Nullable Entry entry) {
        return entry == null ? null : entry.claim();
    }
}
