package dev.baton.zookeeper.internal.queue;

import static java.util.Objects.requireNonNull;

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
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * What this client knows about the queue of one name. No claim can get ahead of an earlier one, and weights only go down.
 * So a listing that was taken after a claim was created, however old it is, shows at least the weight ahead of it now.
 */
final class QueueView {
    static final int UNKNOWN = 0;

    private static final int COUNT_EVERY = 64;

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

        int weight() {
            return own == null ? weight : own.claim.weight();
        }
    }

    private final Znodes znodes;
    private final String path;
    private final Predicate<String> ended;
    private final Waiters waiters;
    private final TreeMap<Long, Entry> entries = new TreeMap<>();
    private int ownClaims;
    private int capacity = UNKNOWN;
    private int length;
    private long tickets;
    private long listedTicket;
    private boolean listing;
    private boolean counting;

    /** @param ended tells by its id whether a claim is this client's, and only waits for its znode to be deleted */
    QueueView(Znodes znodes, String path, Predicate<String> ended, Waiters waiters) {
        this.znodes = znodes;
        this.path = path;
        this.ended = ended;
        this.waiters = waiters;
    }

    long nextTicket() {
        return ++tickets;
    }

    boolean hasOwnClaims() {
        return ownClaims > 0;
    }

    int capacity() {
        return capacity;
    }

    int length() {
        return length;
    }

    String pathOf(Entry entry) {
        return path + "/" + entry.node.text();
    }

    void add(OwnClaim own, boolean creator) {
        if (creator) {
            entries.values().removeIf(entry -> entry.own == null);
            capacity = own.claim.capacity();
            listedTicket = own.ticket;
        } else if (ownClaims == 0) {
            // Nothing kept the directory in existence, so this may be another one.
            capacity = UNKNOWN;
        }
        // A position is taken twice only if someone has deleted the directory with its claims.
        Entry displaced = entries.get(own.position());
        if (displaced != null && displaced.own != null) {
            waiters.lose(displaced.own);
        }
        entries.put(own.position(), new Entry(own.node(), own.position(), own));
        ownClaims++;
    }

    void remove(OwnClaim own) {
        entries.remove(own.position());
        ownClaims--;
    }

    /** Records the current znode of another client's claim, which is null if it has gone. */
    void update(Entry entry, @Nullable Znode node) {
        if (node != null) {
            entry.weight = ClaimData.of(node).weight();
        } else {
            entries.remove(entry.position, entry);
        }
    }

    /** Tells whether the view shows all that is ahead of the claim. */
    boolean covers(OwnClaim own) {
        return own.ticket <= listedTicket;
    }

    NavigableMap<Long, Entry> ahead(OwnClaim own) {
        return entries.headMap(own.position(), false);
    }

    boolean fits(OwnClaim own) {
        long room = (long) capacity - own.claim.weight();
        for (Entry entry : ahead(own).values()) {
            room -= weightOf(entry);
            if (room < 0) {
                return false;
            }
        }
        return true;
    }

    long weightOf(Entry entry) {
        return entry.node.capacity() == capacity ? entry.weight() : 0;
    }

    /** Returns the label of a claim that is known to be granted. */
    @Nullable
    String holder() {
        long room = capacity;
        for (Entry entry : entries.values()) {
            room -= weightOf(entry);
            if (room < 0) {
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
        if (tickets % COUNT_EVERY == 0) {
            count();
        }
    }

    /** Counts the claims, unless a count is under way. */
    void count() {
        if (counting) {
            return;
        }
        counting = true;
        znodes.stat(path, null).whenComplete((stat, failure) -> {
            counting = false;
            if (failure == null) {
                length = stat.map(Stat::getNumChildren).orElse(0);
            }
        });
    }

    /** Lists the queue, unless a listing is under way. Either way, {@link Waiters#advance} is called afterwards. */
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
        ClaimName.parseAll(children).filter(node -> !ended.test(node.claimId())).forEach(node -> {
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
        Set<String> present = new HashSet<>(children);
        List<OwnClaim> vanished = new ArrayList<>();
        for (Entry entry : List.copyOf(entries.values())) {
            if (entry.own == null && !entry.node.equals(positions.get(entry.position))) {
                entries.remove(entry.position);
            } else if (entry.own != null && entry.own.ticket <= ticket && !isAmong(entry.own, present)) {
                vanished.add(entry.own);
            }
        }
        vanished.forEach(waiters::lose);
        positions.forEach(
                (position, node) -> entries.computeIfAbsent(position, free -> new Entry(node, position, null)));
        capacity = listedCapacity;
        length = children.size();
        listedTicket = ticket;
    }

    private static boolean isAmong(OwnClaim own, Set<String> children) {
        return children.contains(own.node().text())
                && !requireNonNull(own.lease).hasEnded();
    }
}
