package dev.baton.support.records;

import dev.baton.spi.Claim;
import dev.baton.support.queue.QueuedClaim;
import org.jspecify.annotations.Nullable;

/**
 * A name's queue as its record holds it. It is immutable, and a change costs time logarithmic in its length. As text it
 * has one line for each claim: place, id, weight, capacity, grant, revoked, since, expiry and label, separated by spaces.
 *
 * <p>A grant is numbered by the version of the write that made it. That version is known only after the write, so the
 * write stores {@link #NEW_GRANT}, and the next write replaces it.
 *
 * @param lastHolderPlace no holder has a later place, and every waiter has
 * @param lastNumberedPlace the holders with a later place have {@link #NEW_GRANT}
 * @param length about how many characters the text has
 */
record QueueContent(
        ImmutableTree<String, Entry> byId,
        ImmutableTree<Long, Entry> byPlace,
        ImmutableTree<Expiry, Entry> byExpiry,
        ImmutableTree<String, Entry> revoked,
        long lastPlace,
        long lastHolderPlace,
        long lastNumberedPlace,
        long grantedWeight,
        int waiters,
        long length) {

    static final long NEW_GRANT = -1;
    static final QueueContent EMPTY = new QueueContent(
            new ImmutableTree<>(),
            new ImmutableTree<>(),
            new ImmutableTree<>(),
            new ImmutableTree<>(),
            0,
            0,
            0,
            0,
            0,
            0);

    private static final int LENGTH_OF_NUMBERS = 90;

    /** A claim with its place in the order of arrival. */
    record Entry(long place, QueuedClaim claim) {
        Expiry expiry() {
            return new Expiry(claim.expiresAt(), place);
        }

        /** Returns the claim with its grant number, given the version of the record that it was found in. */
        QueuedClaim numbered(long version) {
            return claim.grant() == NEW_GRANT
                    ? new QueuedClaim(claim.claim(), version, claim.revoked(), claim.since(), claim.expiresAt())
                    : claim;
        }
    }

    record Expiry(long time, long place) implements Comparable<Expiry> {
        private static final Expiry FIRST = new Expiry(Long.MIN_VALUE, 0);

        @Override
        public int compareTo(Expiry other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(place, other.place);
        }
    }

    static QueueContent parse(String name, String text) {
        QueueContent queue = EMPTY;
        for (String line : text.lines().toList()) {
            String[] field = line.split(" ", 9);
            Claim claim = new Claim(name, field[1], Integer.parseInt(field[2]), Integer.parseInt(field[3]), field[8]);
            QueuedClaim queued = new QueuedClaim(
                    claim,
                    Long.parseLong(field[4]),
                    Boolean.parseBoolean(field[5]),
                    Long.parseLong(field[6]),
                    Long.parseLong(field[7]));
            queue = queue.change(new Entry(Long.parseLong(field[0]), queued), true);
        }
        return queue;
    }

    String text() {
        StringBuilder text = new StringBuilder();
        for (Entry entry : byPlace.values()) {
            QueuedClaim queued = entry.claim();
            Claim claim = queued.claim();
            text.append(entry.place() + " " + claim.id() + " " + claim.weight() + " " + claim.capacity() + " ")
                    .append(queued.grant() + " " + queued.revoked() + " " + queued.since() + " ")
                    .append(queued.expiresAt() + " " + claim.label() + "\n");
        }
        return text.toString();
    }

    boolean isEmpty() {
        return length == 0;
    }

    @Nullable
    Entry firstHolder() {
        Entry first = byPlace.ceiling(0L);
        return first != null && first.claim().isGranted() ? first : null;
    }

    @Nullable
    Entry firstWaiter() {
        return byPlace.ceiling(lastHolderPlace + 1);
    }

    /** Tells whether this client has no claim here, and at least so many other clients have. */
    boolean isFullFor(String clientId, long maxClients) {
        if (length < maxClients * LENGTH_OF_NUMBERS) {
            return false;
        }
        // A claim's id begins with its client's id and a dash, and the dot is the character after the dash.
        Entry own = byId.ceiling(clientId + "-");
        if (own != null && own.claim().id().startsWith(clientId + "-")) {
            return false;
        }
        int clients = 0;
        for (Entry entry = byId.ceiling(""); entry != null; clients++) {
            entry = byId.ceiling(Claim.clientOf(entry.claim().id()) + ".");
        }
        return clients >= maxClients;
    }

    /** Returns 1 for the oldest claim, and at least its rank for any other. A claim that is absent counts as the newest. */
    long placeFromFront(String claimId) {
        Entry first = byPlace.ceiling(0L);
        Entry entry = byId.get(claimId);
        return first == null ? 1 : (entry == null ? lastPlace + 1 : entry.place()) - first.place() + 1;
    }

    @Nullable
    Entry firstToExpire() {
        return byExpiry.ceiling(Expiry.FIRST);
    }

    long firstExpiry() {
        Entry first = firstToExpire();
        return first == null ? Long.MAX_VALUE : first.claim().expiresAt();
    }

    /** Replaces the claim with the same id, or else adds this one at the back. */
    QueueContent with(QueuedClaim claim) {
        Entry old = byId.get(claim.id());
        return old == null
                ? change(new Entry(lastPlace + 1, claim), true)
                : change(old, false).change(new Entry(old.place(), claim), true);
    }

    QueueContent without(String claimId) {
        Entry old = byId.get(claimId);
        return old == null ? this : change(old, false);
    }

    /** Gives the new grants their number, which is the version of the record that holds this queue. */
    QueueContent numbered(long version) {
        QueueContent queue = this;
        Entry entry = byPlace.ceiling(lastNumberedPlace + 1);
        while (entry != null && entry.claim().grant() == NEW_GRANT) {
            queue = queue.with(entry.numbered(version));
            entry = byPlace.ceiling(entry.place() + 1);
        }
        return queue;
    }

    private QueueContent change(Entry entry, boolean add) {
        QueuedClaim claim = entry.claim();
        int sign = add ? 1 : -1;
        boolean isNumbered = claim.grant() > 0;
        return new QueueContent(
                add ? byId.put(claim.id(), entry) : byId.remove(claim.id()),
                add ? byPlace.put(entry.place(), entry) : byPlace.remove(entry.place()),
                add ? byExpiry.put(entry.expiry(), entry) : byExpiry.remove(entry.expiry()),
                !claim.revoked() ? revoked : add ? revoked.put(claim.id(), entry) : revoked.remove(claim.id()),
                Math.max(lastPlace, entry.place()),
                claim.isGranted() ? Math.max(lastHolderPlace, entry.place()) : lastHolderPlace,
                isNumbered ? Math.max(lastNumberedPlace, entry.place()) : lastNumberedPlace,
                grantedWeight + (claim.isGranted() ? (long) sign * claim.claim().weight() : 0),
                waiters + (claim.isGranted() ? 0 : sign),
                length
                        + (long) sign
                                * (LENGTH_OF_NUMBERS
                                        + claim.id().length()
                                        + claim.claim().label().length()));
    }
}
