package dev.baton.jdbc.internal.schema;

import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.dialect.ServerIdentity;
import dev.baton.jdbc.internal.dialect.Syntax;
import dev.baton.jdbc.internal.sql.Fault;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.Table;
import dev.baton.spi.StoreContext;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pauses grants when the database may have forgotten its holders, until the leases of all of them have run out.
 *
 * <p>The {@link Marker} names the server that it was written on. Every transaction compares the marker and the server
 * with what this client has verified, in a query that it makes anyway. A client that finds the marker missing, written on
 * another server, or older than one that it has seen starts a new epoch, which begins with a pause. No forgotten lease
 * was confirmed after that moment. Only the worker's thread uses this class.
 */
public final class FailoverGuard {
    /** A client waits out this much even for a lease that is not on record, unless its own lease is shorter. */
    private static final Duration USUAL_LEASE = Duration.ofSeconds(10);
    /** How long a replica may take to learn of a longer lease. */
    private static final long REPLICATION_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final long VERIFY_EVERY_MICROS = TimeUnit.MINUTES.toMicros(10);
    /** The longest lease is forgotten when no client has had it for this long, so that pauses become short again. */
    private static final long FORGET_LEASE_MICROS = TimeUnit.HOURS.toMicros(1);

    private static final long CLOCK_TOLERANCE_MICROS = TimeUnit.SECONDS.toMicros(1);
    private static final List<Integer> ALL_BUCKETS =
            IntStream.range(0, Key.BUCKETS).boxed().toList();

    private final StoreContext context;
    private final int lease;
    private @Nullable Marker known;
    private long knownAtNanos;
    private @Nullable Session verifiedSession;
    private long verifiedAt;
    private Duration replicatedLease;
    private long replicatedAtNanos = System.nanoTime();

    public FailoverGuard(StoreContext context) {
        this.context = context;
        this.lease = (int) context.lease().toMillis();
        this.replicatedLease = context.lease();
    }

    /** Must precede any work on claims or cells, outside a transaction. It is free unless the session is new. */
    @SuppressWarnings("ReferenceEquality") // Each session is verified by itself.
    public void verify(Session session) throws SQLException {
        if (context.lookOnly() || (session == verifiedSession && estimateNow() - verifiedAt < VERIFY_EVERY_MICROS)) {
            return;
        }
        verifiedSession = null;
        ServerIdentity server = session.dialect().identify();
        if (session.number("SELECT COUNT(*) FROM baton_bucket") < Key.BUCKETS) {
            List<List<Object>> rows =
                    ALL_BUCKETS.stream().map(id -> List.<Object>of(id, 0L)).toList();
            session.execute(session.syntax().upsert(Table.BUCKET, rows, ""));
        }
        GuardState state = GuardState.read(session);
        if (!repairs(session, server, state).isEmpty()) {
            session.begin(List.of(session.syntax().lockBuckets(ALL_BUCKETS).ignoringRows()));
            state = GuardState.read(session);
            if (lease > state.longestLease() && state.format() > 0 && !server.equals(ServerIdentity.STANDALONE)) {
                replicatedLease = Duration.ofMillis(Math.max(state.longestLease(), leastPause()));
                replicatedAtNanos = System.nanoTime() + REPLICATION_NANOS;
            }
            session.commit(repairs(session, server, state), true);
            state = GuardState.read(session);
        }
        Marker marker = state.marker();
        if (marker == null
                || !marker.probe().equals(server.probe())
                || !marker.serverRun().equals(server.run())) {
            throw Fault.conflict("The database changed while Baton was checking it.");
        }
        remember(marker);
        verifiedAt = marker.now();
        verifiedSession = session;
    }

    /** Returns the marker that some work has read. If that work may not go on, this throws what makes it start again. */
    public Marker check(Session session, List<Marker> found) throws SQLException {
        if (context.lookOnly()) {
            return found.isEmpty() ? new Marker(0, "", 0, 0, 0, session.now(), "") : found.get(0);
        }
        if (found.isEmpty() || known == null || found.get(0).epoch() != known.epoch()) {
            throw verifyAgain();
        }
        if (!found.get(0).probe().equals(known.probe())) {
            session.retire(); // A proxy or the driver has changed servers, so Baton's settings may be gone.
            throw verifyAgain();
        }
        remember(found.get(0));
        return found.get(0);
    }

    /** Verifies the session if necessary, and reads the marker. */
    public Marker readMarker(Session session) throws SQLException {
        verify(session);
        return check(session, Marker.read(session).stream().toList());
    }

    /** Returns what to throw when one of the fixed rows is missing or has changed. The work then starts again. */
    public SQLException verifyAgain() {
        verifiedSession = null;
        return Fault.conflict("Baton's tables were emptied or changed.");
    }

    /** Tells whether this client puts back fixed rows that are missing. One that only looks writes nothing. */
    public boolean repairsTables() {
        return !context.lookOnly();
    }

    private void remember(Marker marker) {
        known = marker;
        knownAtNanos = System.nanoTime();
    }

    /** Returns the marker as this client last read it. */
    public Marker marker() {
        return Objects.requireNonNull(known);
    }

    /** Returns the database's time without asking. It is a little behind, unless a clock drifts or steps. */
    public long estimateNow() {
        return known == null ? 0 : known.now() + (System.nanoTime() - knownAtNanos) / 1000;
    }

    /** Returns how long a confirmed claim is safe. A lease that a replica may not know of yet does not count in full. */
    public Duration trust() {
        return System.nanoTime() - replicatedAtNanos < 0 ? replicatedLease : context.lease();
    }

    private long leastPause() {
        return Math.min(lease, USUAL_LEASE.toMillis());
    }

    /** Returns the statements that bring the stored state up to date, or none if it is. */
    private List<Sql> repairs(Session session, ServerIdentity server, GuardState state) throws SQLException {
        Syntax syntax = session.syntax();
        Marker old = state.marker();
        boolean firstUse = known == null && (old == null ? state.format() == 0 : !old.namesServer());
        boolean rolledBack = known != null && old != null && old.epoch() < known.epoch();
        // On a former replica, the first use may be one that was not replicated.
        boolean forgot = firstUse
                ? server.wasReplica()
                : old == null || rolledBack || !old.serverRun().equals(server.run());
        Marker next = old == null || forgot ? newEpoch(server, state, forgot) : sameEpoch(session, server, old);

        List<Sql> repairs = new ArrayList<>();
        if (!next.equals(old) || state.recordedLease() != next.longestLease()) {
            repairs.add(next.write(syntax));
            repairs.add(syntax.upsert(
                    Table.FORMAT,
                    List.of(List.of(Tables.FORMAT, next.longestLease())),
                    syntax.overwrite("longest_lease")));
        }
        // Places, and so tokens, must pass all that the old server gave out, even if its clock was ahead of this one's.
        if (forgot
                || (known != null
                        && known.epoch() != next.epoch()
                        && estimateNow() > state.now() + CLOCK_TOLERANCE_MICROS)) {
            long latest = Math.max(
                    Math.max(state.now(), estimateNow()), session.number("SELECT MAX(last_place) FROM baton_bucket"));
            long place = latest + next.pauseLeft().toNanos() / 1000;
            repairs.add(Sql.of("UPDATE baton_bucket SET last_place = ? WHERE last_place < ?", place, place));
        }
        GuardState.History history = state.history();
        boolean failedOver = history != null
                && !server.history().isEmpty()
                && !server.history().equals(history.id());
        if (history == null || failedOver || rolledBack) {
            long since = !firstUse || forgot || failedOver
                    ? state.now()
                    : old == null || old.pausedUntil() == 0 ? 0 : old.epoch();
            repairs.add(new GuardState.History(server.history(), since).write(syntax));
        }
        return repairs;
    }

    private Marker newEpoch(ServerIdentity server, GuardState state, boolean pause) {
        long now = state.now();
        int earlierLease = Math.max(state.longestLease(), known == null ? 0 : known.longestLease());
        long pausedUntil = pause ? now + 1000 * Math.max(earlierLease, leastPause()) : 0;
        return new Marker(now, server.run(), Math.max(earlierLease, lease), now, pausedUntil, now, server.probe());
    }

    private Marker sameEpoch(Session session, ServerIdentity server, Marker old) throws SQLException {
        long now = old.now();
        long epoch = old.epoch();
        long pausedUntil = old.pausedUntil();
        if (known != null && known.epoch() != epoch) {
            // The client that began this epoch may not have known of the longest lease.
            pausedUntil = Math.max(pausedUntil, epoch + 1000L * known.longestLease());
        }
        int longestLease = Math.max(old.longestLease(), lease);
        long unseenFor = now - old.leaseSeenAt();
        boolean seen = lease > old.longestLease()
                || !old.namesServer()
                || (lease == longestLease && unseenFor > VERIFY_EVERY_MICROS);
        if (!seen && unseenFor > FORGET_LEASE_MICROS + 1000L * longestLease && noClaimOutlastsOwnLease(session, now)) {
            // The changed epoch makes every running client record its own lease again before its next claim.
            epoch++;
            longestLease = lease;
            seen = true;
        }
        return new Marker(
                epoch, server.run(), longestLease, seen ? now : old.leaseSeenAt(), pausedUntil, now, old.probe());
    }

    private boolean noClaimOutlastsOwnLease(Session session, long now) throws SQLException {
        return session.number("SELECT COUNT(*) FROM baton_claim WHERE expires_at > ?", now + 1000L * lease) == 0;
    }
}
