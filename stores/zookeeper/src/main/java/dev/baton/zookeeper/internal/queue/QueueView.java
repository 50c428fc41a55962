package dev.baton.zookeeper.internal.queue;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.zookeeper.internal.client.Znodes;
import dev.baton.zookeeper.internal.client.Znodes.Directory;
import dev.baton.zookeeper.internal.format.ClaimData;
import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.format.HeadHint;
import dev.baton.zookeeper.internal.format.Layout;
import dev.baton.zookeeper.internal.format.Znode;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * What this client knows about the queue of one name. No claim can get ahead of an earlier one, and weights only go down.
 * So a listing that was taken after a claim was created, however old it is, shows at least the weight ahead of it now.
 *
 * <p>Replies come in the order of the requests, so a listing covers the claims whose creation was answered before it. A
 * claim needs no listing at all if its sequence number directly follows that of a claim which is covered.
 */
final class QueueView {
    static final int UNKNOWN = 0;

    /** Work that is only an optimization or a hint looks at no more claims than this. */
    static final int SHORT = 64;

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

    final String path;
    /** The capacity of the directory, or {@link #UNKNOWN}. */
    int capacity = UNKNOWN;
    /** Roughly how many claims the name has. */
    int length;

    private final Znodes znodes;
    private final Waiters waiters;
    private final Predicate<ClaimName> isBeingDeleted;
    private final TreeMap<Long, Entry> entries = new TreeMap<>();
    private final Map<OwnClaim, Entry> ownEntries = new HashMap<>(2);
    private long directoryZxid;
    private int claimsSent;
    private boolean listing;
    private CompletableFuture<?> counting = completedFuture(null);

    /** The view has every claim up to this position, for as long as claims under {@link #lease} keep the directory. */
    private long completeUpTo = NONE;

    private @Nullable OwnLease lease;

    /** The total weight of the entries before {@link #summedUpTo}, so that {@link #fits} need not add it up each time. */
    private long sum;

    private long summedUpTo = NONE;

    QueueView(Znodes znodes, String path, Waiters waiters, Predicate<ClaimName> isBeingDeleted) {
        this.znodes = znodes;
        this.path = path;
        this.waiters = waiters;
        this.isBeingDeleted = isBeingDeleted;
    }

    boolean hasOwnClaims() {
        return !ownEntries.isEmpty();
    }

    String pathOf(Entry entry) {
        return path + "/" + entry.node.text();
    }

    /** @param creator whether the claim created the directory */
    void add(OwnClaim own, boolean creator) {
        long position = own.position();
        // A position is taken twice only if someone has deleted the directory with its claims.
        Entry displaced = entries.get(position);
        if (displaced != null && displaced.own != null) {
            waiters.lose(displaced.own);
        }
        if (creator) {
            entries.values().removeIf(entry -> entry.own == null);
            capacity = own.claim.capacity();
            directoryZxid = own.czxid;
            completeUpTo = position;
            length = 0;
        } else if (!hasOwnClaims() || !Objects.equals(lease, own.lease) || position <= completeUpTo) {
            // Nothing is sure to have kept the directory in existence, so this may be another one.
            capacity = hasOwnClaims() ? capacity : UNKNOWN;
            completeUpTo = NONE;
        } else if (position == completeUpTo + 1 && !own.node().overflowed()) {
            completeUpTo = position;
        }
        lease = own.lease;
        if (!hasOwnClaims() || creator || position < summedUpTo) {
            forgetSum();
        }
        Entry entry = new Entry(own.node(), position, own);
        entries.put(position, entry);
        ownEntries.put(own, entry);
        length++;
    }

    /** @param znodeStays whether the claim may still have a holder, so that only a new listing shows what is ahead */
    void remove(OwnClaim own, boolean znodeStays) {
        update(requireNonNull(ownEntries.remove(own)), null);
        completeUpTo = znodeStays ? NONE : completeUpTo;
    }

    /** Records that one of this client's claims has become lighter. */
    void reweigh(OwnClaim own) {
        if (own.isQueued()) {
            setWeight(requireNonNull(ownEntries.get(own)), own.claim.weight());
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
        return own.position() <= completeUpTo;
    }

    /** Returns the claims ahead of this one, the nearest first. */
    Collection<Entry> ahead(OwnClaim own) {
        return entries.headMap(own.position(), false).descendingMap().values();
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

    /** Returns a write that tells other clients where the queue now starts, or null if the view cannot tell. */
    @Nullable
    Op headHint() {
        if (completeUpTo == NONE) {
            return null;
        }
        long head = Math.min(completeUpTo + 1, entries.isEmpty() ? Long.MAX_VALUE : entries.firstKey());
        return Op.setData(Layout.bucketOf(path), new HeadHint(path, directoryZxid).bytes(head), Znodes.ANY_VERSION);
    }

    /** Drops the claims of other clients that have left according to the hint in this bucket. */
    void applyHeadHint(@Nullable Znode bucket) {
        long head = new HeadHint(path, directoryZxid).positionIn(bucket);
        entries.headMap(head).values().stream()
                .filter(entry -> entry.own == null)
                .toList()
                .forEach(entry -> update(entry, null));
    }

    /**
     * Called when a claim has been sent. If it will need a listing, and that is cheap, this requests it without waiting for
     * the claim's answer. Otherwise it keeps {@link #length} roughly current.
     */
    void claimSent(boolean firstWaiter) {
        if (firstWaiter && length < SHORT) {
            list();
        } else if (++claimsSent % SHORT == 0) {
            count();
        }
    }

    /** Counts the claims, unless a count is in flight. */
    CompletableFuture<?> count() {
        if (counting.isDone()) {
            counting = znodes.stat(path, null)
                    .thenAccept(stat -> length = stat.map(Stat::getNumChildren).orElse(0));
        }
        return counting;
    }

    /** Lists the queue, unless a listing is in flight. Either way, {@link Waiters#advance} is called afterwards. */
    void list() {
        if (listing) {
            return;
        }
        listing = true;
        znodes.readDirectory(path)
                .thenCompose(directory -> {
                    List<Entry> covered = List.copyOf(ownEntries.values());
                    return positions(directory.map(Directory::claims).orElse(List.of()))
                            .thenAccept(positions -> applyListing(directory, positions, covered));
                })
                .whenComplete((done, failure) -> {
                    listing = false;
                    waiters.afterRead(failure);
                });
    }

    /** Once a directory's counter has run out, the positions of further claims take a second read. */
    private CompletableFuture<Map<Long, ClaimName>> positions(List<ClaimName> claims) {
        List<String> overflowed = claims.stream()
                .filter(ClaimName::overflowed)
                .map(node -> path + "/" + node.text())
                .toList();
        return znodes.readAll(overflowed).thenApply(found -> {
            Map<Long, ClaimName> positions = new HashMap<>(2 * claims.size());
            claims.stream().filter(node -> !node.overflowed()).forEach(node -> positions.put(node.position(0), node));
            found.forEach((at, znode) -> {
                ClaimName node = ClaimName.of(at);
                positions.put(node.position(znode.stat().getCzxid()), node);
            });
            return positions;
        });
    }

    /** Keeps nothing of what is behind this client's last claim, because a later claim needs a new listing anyway. */
    private void applyListing(Optional<Directory> directory, Map<Long, ClaimName> positions, List<Entry> covered) {
        long last = NONE;
        for (Entry entry : covered) {
            OwnClaim own = requireNonNull(entry.own);
            if (own.isQueued() && !own.hasLostLease() && entry.node.equals(positions.get(entry.position))) {
                last = Math.max(last, entry.position);
            } else if (own.isQueued()) {
                waiters.lose(own);
            }
        }
        completeUpTo = last;
        entries.values().removeIf(entry -> entry.own == null && !entry.node.equals(positions.get(entry.position)));
        positions.forEach((position, node) -> {
            if (position < completeUpTo && !isBeingDeleted.test(node)) {
                entries.putIfAbsent(position, new Entry(node, position, null));
            }
        });
        forgetSum();
        capacity = directory.map(found -> found.data().capacity()).orElse(UNKNOWN);
        directoryZxid = directory.map(found -> found.stat().getCzxid()).orElse(0L);
        length = directory.map(found -> found.stat().getNumChildren()).orElse(0);
    }
}
