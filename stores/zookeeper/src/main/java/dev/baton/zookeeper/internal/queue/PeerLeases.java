package dev.baton.zookeeper.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.StoreUnavailableException;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Futures;
import dev.baton.zookeeper.internal.client.Znodes;
import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.format.Znode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.Op;

/** Checks the {@linkplain OwnLease leases} of the clients that block this one, and deletes what dead clients have left. */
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

                return completedFuture(true);
            }
            // The server's clock may have been set back since this client last read it.
            return client.readServerTime()
                    .thenCompose(now -> lasts(id, lease) ? completedFuture(true) : end(id, lease));
        });
    }

    /**
     * Tells whether the lease has time left, and notes how much. A lease that was last written under an earlier leader is
     * written again with that time, so that all clients share one count. Otherwise each would start its own, and a
     * short-lived client would never see the lease expire.
     */
    private boolean lasts(String id, Znode lease) {
        long left = OwnLease.millisLeft(lease, client.clock());
        if (left > 0) {
            lastsUntil.put(id, System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(left));
        }
        if (left > 0 && client.clock().isFromEarlierLeader(lease.stat())) {
            byte[] data = Long.toString(left).getBytes(UTF_8);
            client.znodes()
                    .write(List.of(Op.setData(
                            client.layout().lease(id), data, lease.stat().getVersion())));
        }
        return left > 0;
    }

    /** The version makes the deletion fail if the owner has extended the lease since, or if the read was stale. */
    private CompletableFuture<Boolean> end(String id, Znode lease) {
        return client.znodes()
                .delete(client.layout().lease(id), lease.stat().getVersion())
                .thenCompose(gone -> gone ? completedFuture(false) : check(id));
    }

    /** Tells whether the claim's lease is alive, and deletes the claim if not. */
    private CompletableFuture<Boolean> keepIfAlive(Znodes.Directory directory, ClaimName claim) {
        return isAlive(claim.lease())
                .thenCompose(alive -> alive
                        ? completedFuture(true)
                        : client.znodes().delete(directory.pathOf(claim)).thenApply(gone -> false));
    }

    /**
     * Returns the capacity of the live claims in a directory. If there are none, this deletes the directory, so that its
     * capacity does not bind the next user. It waits until the claims that the directory refused have been withdrawn,
     * because if those were repeated earlier, they could keep it alive together.
     *
     * @param since when the refused claim was made, by {@link System#nanoTime}
     */
    CompletableFuture<OptionalInt> clearIfUnused(String path, long since) {
        if (client.hasTimedOut(since)) {
            return CompletableFuture.failedFuture(new StoreUnavailableException("The znode " + path
                    + " is left from claims of another capacity, and could not be deleted in time"));
        }
        return client.znodes().readDirectory(path).thenCompose(found -> {
            if (found.isEmpty()) {
                return completedFuture(OptionalInt.empty());
            }
            int capacity = found.get().data().capacity();
            return Futures.each(
                            found.get().claims(),
                            claim -> keepIfAlive(found.get(), claim)
                                    .thenApply(alive -> alive && claim.capacity() == capacity))
                    .thenCompose(binding -> binding.contains(true)
                            ? completedFuture(OptionalInt.of(capacity))
                            : client.znodes()
                                    .delete(path)
                                    .thenCompose(gone ->
                                            gone ? completedFuture(OptionalInt.empty()) : clearIfUnused(path, since)));
        });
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
