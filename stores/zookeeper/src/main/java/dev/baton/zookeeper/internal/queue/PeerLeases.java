package dev.baton.zookeeper.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.format.Znode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.Op;

/** Checks the {@linkplain OwnLease leases} of the clients that block this one, and deletes those that have expired. */
final class PeerLeases {
    private final Client client;
    private final Map<String, Long> lastsUntil = new HashMap<>();
    private final Map<String, CompletableFuture<Boolean>> checks = new HashMap<>();

    PeerLeases(Client client) {
        this.client = client;
    }

    /** Returns for how many more nanoseconds the lease is known to last; zero if it has to be checked. */
    long left(String id) {
        Long until = lastsUntil.get(id);
        return until == null ? 0 : Math.max(0, until - System.nanoTime());
    }

    /** Tells whether the lease is alive. If not, it has ended for good, and anyone may delete its claims. */
    CompletableFuture<Boolean> isAlive(String id) {
        if (left(id) > 0) {
            return completedFuture(true);
        }
        CompletableFuture<Boolean> check = checks.get(id);
        if (check == null || check.isDone()) {
            check = check(id);
            checks.put(id, check);
        }
        return check;
    }

    private CompletableFuture<Boolean> check(String id) {
        return client.znodes().read(client.layout().lease(id)).thenCompose(found -> {
            if (found.isEmpty()) {
                return completedFuture(false);
            }
            Znode lease = found.get();
            if (lasts(id, lease)) {
                rewriteAfterElection(id, lease);
                return completedFuture(true);
            }
            // The server's clock may have been set back since this client last read it.
            return client.readServerTime()
                    .thenCompose(now -> lasts(id, lease) ? completedFuture(true) : end(id, lease));
        });
    }

    /** Tells whether the lease has time left, and notes how much. */
    private boolean lasts(String id, Znode lease) {
        long left = OwnLease.millisLeft(lease, client.clock());
        if (left > 0) {
            lastsUntil.put(id, System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(left));
        }
        return left > 0;
    }

    /**
     * Rewrites a lease that was last written under an earlier leader, with the time that it has left, so that all clients
     * share one count. Otherwise each would start its own, and a short-lived client would never see the lease expire.
     */
    private void rewriteAfterElection(String id, Znode lease) {
        if (client.clock().isFromEarlierLeader(lease.stat())) {
            byte[] left =
                    Long.toString(OwnLease.millisLeft(lease, client.clock())).getBytes(UTF_8);
            client.znodes()
                    .write(List.of(Op.setData(
                            client.layout().lease(id), left, lease.stat().getVersion())));
        }
    }

    /** The version makes the deletion fail if the owner has extended the lease since, or if the read was stale. */
    private CompletableFuture<Boolean> end(String id, Znode lease) {
        return client.znodes()
                .delete(client.layout().lease(id), lease.stat().getVersion())
                .thenCompose(gone -> gone ? completedFuture(false) : check(id));
    }

    /** Forgets the remaining time of a lease. Late replies can make that estimate too long. */
    void forget(String id) {
        lastsUntil.remove(id);
    }

    void forgetChecks() {
        checks.clear();
    }

    void forgetOutdated() {
        long now = System.nanoTime();
        lastsUntil.values().removeIf(until -> now - until >= 0);
        checks.values().removeIf(CompletableFuture::isDone);
    }
}
