package dev.baton.zookeeper.internal.queue;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.zookeeper.internal.client.Znodes;
import dev.baton.zookeeper.internal.format.ClaimData;
import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.format.Znode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * What this client knows about the queue of one name. No claim can get ahead of an earlier one, and weights only go down.
 * So a listing that was taken after a claim was created, however old it is, shows at least the weight ahead of it now.
 *
 * <p>A claim needs no listing at all if its sequence number directly follows that of a claim which the view covers.
 */
final class QueueView {
    static final int UNKNOWN = 0;

    /** Work that is only an optimization or a hint looks at no more claims than this. */
    private static final int SHORT = 64;

    private static final long NONE = Long.MIN_VALUE;

    /** A claim in the queue. */
    static final class Entry {
        final ClaimName node;
        final long position;
        /** Null if the claim belongs to another client. */
        final @Nullable OwnClaim own;
        /** The content of another client's claim while it is watched, and so known to be current. */
        @Nullable
        ClaimData watched;

        private int weight;

        private Entry(ClaimName node, long position, @Nullable OwnClaim own) {
            this.node = node;
            this.position = position;
            this.own = own;
            this.weight = node.weight();
        }
    }

    private final Znodes znodes;
    private final String path;
    private final Predicate<ClaimName> ended;
    private final Waiters waiters;
    private final TreeMap<Long, Entry> entries = new TreeMap<>();
    private int ownClaims;
    private int capacity = UNKNOWN;
    private int length;
    private long tickets;
    private long listedTicket;
    private boolean listing;
    private CompletableFuture<?> counting = completedFuture(null);

    /** The view has every claim up to this position, for as long as claims under {@link #lease} keep the directory. */
    private long completeUpTo = NONE;

    private @Nullable OwnLease lease;

    /** The total weight of the entries before {@link #summedUpTo}, so that {@link #fits} need not add it up each time. */
    private long sum;

    private long summedUpTo = NONE;

    /** @param ended tells whether a claim is this client's, and only waits for its znode to be deleted */
    QueueView(Znodes znodes, String path, Predicate<ClaimName> ended, Waiters waiters) {
        this.znodes = znodes;
        this.path = path;
        this.ended = ended;
        this.waiters = waiters;
    }

    /** Returns a number that tells which listings were requested after this call. */
    long nextTicket() {
        return ++tickets;
    }

    boolean hasOwnClaims() {
        return ownClaims > 0;
    }

    int capacity() {
        return capacity;
    }

    /** Returns roughly how many claims the name has. */
    int length() {
        return length;
    }

    /** Tells whether a listing is so cheap that it is worth requesting before it is known to be needed. */
    boolean isShort() {
        return length < SHORT;
    }

    String pathOf(Entry entry) {
        return path + "/" + entry.node.text();
    }

    /** @param creator whether the claim created the directory */
    void add(OwnClaim own, boolean creator) {
        long position = own.position();
        if (creator) {
            entries.values().removeIf(entry -> entry.own == null);
            capacity = own.claim.capacity();
            listedTicket = own.ticket;
            completeUpTo = position;
            length = 0;
        } else if (ownClaims == 0 || !Objects.equals(lease, own.lease)) {
            // Nothing is sure to have kept the directory in existence, so this may be another one.
            capacity = ownClaims == 0 ? UNKNOWN : capacity;
            completeUpTo = NONE;
        } else if (position == completeUpTo + 1 && !own.node().overflowed()) {
            completeUpTo = position;
            own.ticket = listedTicket;
        }
        lease = own.lease;
        if (ownClaims == 0 || creator || position < summedUpTo) {
            forgetSum();
        }
        // A position is taken twice only if someone has deleted the directory with its claims.
        Entry displaced = entries.get(position);
        if (displaced != null && displaced.own != null) {
            waiters.lose(displaced.own);
        }
        entries.put(position, new Entry(own.node(), position, own));
        ownClaims++;
        length++;
    }

    void remove(OwnClaim own) {
        Entry entry = entries.get(own.position());
        if (entry != null) {
            update(entry, null);
        }
        ownClaims--;
    }

    /** Records that one of this client's claims has become lighter. */
    void reweigh(OwnClaim own) {
        if (own.isQueued()) {
            setWeight(requireNonNull(entries.get(own.position())), own.claim.weight());
        }
    }

    /** Records the current znode of a claim, which is null if it has gone. */
    void update(Entry entry, @Nullable Znode node) {
        if (entry.equals(entries.get(entry.position))) {
            setWeight(entry, node == null ? 0 : ClaimData.of(node).weight());
            if (node == null) {
                entries.remove(entry.position);
                length--;
            }
        }
    }

    private void setWeight(Entry entry, int weight) {
        long before = weightOf(entry);
        entry.weight = weight;
        if (entry.position < summedUpTo) {
            sum += weightOf(entry) - before;
        }
    }

    private void forgetSum() {
        summedUpTo = NONE;
        sum = 0;
    }

    /** Tells whether the view shows all that is ahead of the claim. */
    boolean covers(OwnClaim own) {
        return own.ticket <= listedTicket;
    }

    NavigableMap<Long, Entry> ahead(OwnClaim own) {
        return entries.headMap(own.position(), false);
    }

    boolean fits(OwnClaim own) {
        if (own.position() < summedUpTo) {
            forgetSum();
        }
        long added = 0;
        for (Entry entry : entries.subMap(summedUpTo, own.position()).values()) {
            added += weightOf(entry);
        }
        sum += added;
        summedUpTo = own.position();
        return sum + own.claim.weight() <= capacity;
    }

    long weightOf(Entry entry) {
        return entry.node.capacity() == capacity ? entry.weight : 0;
    }

    /** Returns the label of a claim that is known to be granted. */
    @Nullable
    String holder() {
        long room = capacity;
        int seen = 0;
        for (Entry entry : entries.values()) {
            room -= weightOf(entry);
            if (room < 0 || ++seen > SHORT) {
                break;
            } else if (entry.own != null && entry.own.state == OwnClaim.State.GRANTED) {
                return entry.own.claim.label();
            } else if (entry.watched != null && weightOf(entry) > 0) {
                return entry.watched.label();
            }
        }
        return null;
    }

    /** Keeps {@link #length} roughly current while claims join without a listing. */
    void countOccasionally() {
        if (tickets % SHORT == 0) {
            count();
        }
    }

    /** Counts the claims, unless a count is in flight. */
    CompletableFuture<?> count() {
        if (counting.isDone()) {
            counting = znodes.stat(path, null)
                    .thenAccept(stat -> counted(stat.map(Stat::getNumChildren).orElse(0)));
        }
        return counting;
    }

    void counted(int claims) {
        length = claims;
    }

    /** Lists the queue, unless a listing is in flight. Either way, {@link Waiters#advance} is called afterwards. */
    void list() {
        if (listing) {
            return;
        }
        listing = true;
        long ticket = tickets;
        znodes.readDirectory(path)
                .thenCompose(directory -> {
                    List<String> children =
                            directory.map(Znodes.Directory::children).orElse(List.of());
                    int listed = directory.map(found -> found.data().capacity()).orElse(UNKNOWN);
                    return positions(children)
                            .thenAccept(positions -> applyListing(ticket, listed, children, positions));
                })
                .whenComplete((done, failure) -> {
                    listing = false;
                    if (failure == null) {
                        waiters.advance();
                    } else {
                        waiters.fail(failure);
                    }
                });
    }

    /** Includes this client's own znodes, because a claim whose creation was not answered may still be in the queue. */
    private CompletableFuture<Map<Long, ClaimName>> positions(List<String> children) {
        Map<Long, ClaimName> positions = new HashMap<>();
        Map<String, ClaimName> overflowed = new HashMap<>();
        ClaimName.parseAll(children).filter(ended.negate()).forEach(node -> {
            if (node.overflowed()) {
                overflowed.put(path + "/" + node.text(), node);
            } else {
                positions.put(node.position(0), node);
            }
        });
        return znodes.readAll(List.copyOf(overflowed.keySet())).thenApply(found -> {
            found.forEach((at, znode) -> {
                ClaimName node = requireNonNull(overflowed.get(at));
                positions.put(node.position(znode.stat().getCzxid()), node);
            });
            return positions;
        });
    }

    private void applyListing(long ticket, int listedCapacity, List<String> children, Map<Long, ClaimName> positions) {
        if (ticket < listedTicket) {
            return;
        }
        forgetSum();
        Set<String> present = new HashSet<>(children);
        List<OwnClaim> vanished = new ArrayList<>();
        long lastOwn = NONE;
        for (Entry entry : List.copyOf(entries.values())) {
            OwnClaim own = entry.own;
            if (own == null && !entry.node.equals(positions.get(entry.position))) {
                entries.remove(entry.position);
            } else if (own != null && own.ticket <= ticket && isAmong(own, present)) {
                lastOwn = entry.position;
            } else if (own != null && own.ticket <= ticket) {
                vanished.add(own);
            }
        }
        vanished.forEach(waiters::lose);
        positions.forEach(
                (position, node) -> entries.computeIfAbsent(position, free -> new Entry(node, position, null)));
        forgetSum();
        capacity = listedCapacity;
        length = children.size();
        listedTicket = ticket;
        completeUpTo = lastOwn;
    }

    private static boolean isAmong(OwnClaim own, Set<String> children) {
        return children.contains(own.node().text())
                && !requireNonNull(own.lease).hasEnded();
    }
}
