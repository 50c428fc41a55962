package dev.baton.zookeeper.internal.queue;

import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Futures;
import dev.baton.zookeeper.internal.format.ClaimData;
import dev.baton.zookeeper.internal.format.HeadHint;
import dev.baton.zookeeper.internal.format.Layout;
import dev.baton.zookeeper.internal.queue.QueueView.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;

/**
 * Watches the claims that block a waiter: the nearest ones that together leave no room for it. The waiter cannot be granted
 * before one of them changes, so a release wakes only the clients that are next.
 */
final class Blockers implements Watcher {
    /** A queue of up to this length is verified by reading its claims. In a longer one, releases write a {@link HeadHint}. */
    static final int MIN_READS = 8;
    /** A notification is only a hint, so the first waiter reads its blockers again at least this often. */
    private static final long MAX_RECHECK = TimeUnit.SECONDS.toNanos(3);

    private final Client client;
    private final QueueView view;
    private final PeerLeases peers;
    private final Waiters waiters;
    /** The claims for which a watch was requested, by their paths. */
    private final Map<String, Entry> watches = new HashMap<>();

    private int session;
    /** Whether a watched claim has left, so that unwatched ones ahead of it have probably left too. */
    private boolean outdated;

    private boolean verifying;
    private int reads = MIN_READS;
    private boolean checkingLeases;
    private long leasesLastUntil = System.nanoTime();

    Blockers(Client client, QueueView view, PeerLeases peers, Waiters waiters) {
        this.client = client;
        this.view = view;
        this.peers = peers;
        this.waiters = waiters;
    }

    /**
     * Tells whether a waiter that does not fit is really blocked, by claims that exist, are watched and have not expired.
     * If that is not known yet, this starts the reads that will tell, and calls {@link Waiters#advance} after them.
     */
    boolean confirm(OwnClaim waiter) {
        if (session != client.connection().session()) {
            session = client.connection().session();
            forgetWatches();
        }
        boolean confirmed = true;
        long left = client.leaseNanos();
        Set<String> unchecked = new HashSet<>();
        for (Entry blocker : blockersOf(waiter)) {
            if (blocker.own == null) {
                watch(blocker);
                long leaseLeft = peers.left(blocker.node.lease());
                if (leaseLeft == 0) {
                    unchecked.add(blocker.node.lease());
                }
                left = Math.min(left, leaseLeft);
                confirmed &= blocker.watched != null;
            }
        }
        verify(waiter);
        checkLeases(waiter, unchecked);
        leasesLastUntil = System.nanoTime() + left;
        return confirmed && unchecked.isEmpty();
    }

    /** Returns when to look again, which is at the latest when a blocker's lease may run out. No watch reports that. */
    Duration recheck() {
        long least = client.leaseNanos() / 100;
        return Duration.ofNanos(Math.min(MAX_RECHECK, Math.max(least, leasesLastUntil - System.nanoTime())));
    }

    /** Tells whether a blocker's lease may have run out, and no check is under way. */
    boolean isDue(long now) {
        return !checkingLeases && now - leasesLastUntil >= 0;
    }

    /**
     * Returns the blockers, and one more claim ahead of them. When that one leaves, the view is verified while the last
     * holder is still working, so that its release needs no further round trip. Until the view is verified, the extra
     * claim has probably left already, so it is not watched.
     */
    private List<Entry> blockersOf(OwnClaim waiter) {
        long excess = (long) waiter.claim.weight() - view.capacity;
        List<Entry> nearest = new ArrayList<>();
        List<Entry> blockers = new ArrayList<>();
        for (Entry entry : view.ahead(waiter)) {
            if (excess > 0) {
                if (!outdated && !verifying && view.weightOf(entry) + waiter.claim.weight() > view.capacity) {
                    blockers.add(entry);
                }
                break;
            }
            nearest.add(entry);
            excess += view.weightOf(entry);
        }
        // Light claims between the waiter and a heavy one, such as readers behind a writer, make no difference.
        for (Entry entry : nearest) {
            if (view.weightOf(entry) < excess) {
                excess -= view.weightOf(entry);
            } else {
                blockers.add(entry);
            }
        }
        return blockers;
    }

    private void watch(Entry entry) {
        String path = view.pathOf(entry);
        if (entry.equals(watches.put(path, entry))) {
            return;
        }
        client.znodes()
                .read(path, this)
                .thenAccept(node -> {
                    view.update(entry, node.orElse(null));
                    if (node.isEmpty()) {
                        watches.remove(path, entry);
                        outdated = true;
                    } else if (entry.equals(watches.get(path))) {
                        entry.watched = ClaimData.of(node.get());
                    }
                })
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        watches.remove(path, entry);
                    }
                    waiters.afterRead(failure);
                });
    }

    @Override
    public void process(WatchedEvent event) {
        if (event.getPath() == null) {
            return;
        }
        client.monitor().run(() -> {
            Entry entry = watches.remove(event.getPath());
            if (entry != null) {
                entry.watched = null;
                if (event.getType() == Event.EventType.NodeDeleted) {
                    view.update(entry, null);
                    outdated = true;
                    // A short hold is over before a count that starts at its grant, so count while the queue moves up.
                    view.count();
                }
                waiters.advance();
            }
        });
    }

    /**
     * Finds the claims that have left with one request, where watching them would take a round trip for each. It reads the
     * nearest few and the {@link HeadHint}, which usually accounts for all the others. If it does not, and those that were
     * read have all left, the next request reads more.
     */
    private void verify(OwnClaim waiter) {
        if (!outdated || verifying) {
            return;
        }
        outdated = false;
        Map<String, Entry> nearest = new HashMap<>();
        for (Iterator<Entry> ahead = view.ahead(waiter).iterator(); ahead.hasNext() && nearest.size() < reads; ) {
            Entry entry = ahead.next();
            if (entry.own == null && !watches.containsKey(view.pathOf(entry))) {
                nearest.put(view.pathOf(entry), entry);
            }
        }
        boolean more = nearest.size() == reads;
        int nextReads = 4 * reads;
        reads = MIN_READS;
        if (nearest.isEmpty()) {
            return;
        }
        verifying = true;
        String bucket = Layout.bucketOf(view.path);
        List<String> paths = new ArrayList<>(nearest.keySet());
        if (more) {
            paths.add(bucket);
        }
        client.znodes().readAll(paths).whenComplete((nodes, failure) -> {
            verifying = false;
            if (failure == null) {
                view.applyHeadHint(nodes.remove(bucket));
                nearest.forEach((path, entry) -> view.update(entry, nodes.get(path)));
                if (more && nodes.isEmpty()) {
                    outdated = true;
                    reads = nextReads;
                }
                waiters.advance();
            }
        });
    }

    private void checkLeases(OwnClaim waiter, Set<String> leases) {
        if (leases.isEmpty() || checkingLeases) {
            return;
        }
        checkingLeases = true;
        Futures.each(List.copyOf(leases), lease -> evictIfExpired(lease, waiter))
                .whenComplete((done, failure) -> {
                    checkingLeases = false;
                    waiters.afterRead(failure);
                });
    }

    private CompletableFuture<Void> evictIfExpired(String lease, OwnClaim waiter) {
        return peers.isAlive(lease).thenAccept(alive -> {
            for (Entry entry : alive ? List.<Entry>of() : List.copyOf(view.ahead(waiter))) {
                if (entry.own == null && entry.node.lease().equals(lease)) {
                    view.update(entry, null);
                    client.znodes().delete(view.pathOf(entry));
                }
            }
        });
    }

    void unwatchAll() {
        watches.keySet().forEach(client.znodes()::unwatch);
        forgetWatches();
    }

    /** Makes the next {@link #confirm} read the blockers and their leases again. */
    void forgetWhatWasRead() {
        watches.values().forEach(entry -> peers.forget(entry.node.lease()));
        forgetWatches();
    }

    private void forgetWatches() {
        watches.values().forEach(entry -> entry.watched = null);
        watches.clear();
        outdated = false;
        reads = MIN_READS;
    }
}
