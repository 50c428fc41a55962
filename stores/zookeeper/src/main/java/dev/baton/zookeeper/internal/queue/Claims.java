package dev.baton.zookeeper.internal.queue;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.StoreUnavailableException;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.support.AsyncLogger;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.queue.OwnClaim.State;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * All claims of this client. They share one {@link OwnLease}, so the server cannot expire them one by one, and this class
 * does that. It also repeats each deletion until it is confirmed, because a live session would keep the znode for ever.
 */
public final class Claims {
    private static final Logger LOG = AsyncLogger.of(Claims.class);

    final SessionBudget budget;
    final PeerLeases peers;

    private final Client client;
    private final Map<String, OwnClaim> byId = new HashMap<>();
    private final Map<String, QueueDirectory> directories = new HashMap<>();
    private int leases;
    private @Nullable OwnLease lease;

    public Claims(Client client, SessionBudget budget) {
        this.client = client;
        this.budget = budget;
        this.peers = new PeerLeases(client);
    }

    /** Creates a lease. The first one also shows that this client may write. */
    public CompletableFuture<OwnLease.Extension> beginLease() {
        lease = new OwnLease(client, ++leases);
        return lease.begin();
    }

    /** Returns the lease for new claims. */
    OwnLease lease() {
        if (lease == null || lease.hasEnded()) {
            beginLease();
        }
        return requireNonNull(lease);
    }

    /** Gives up the lease, once there are no claims. */
    public void endLease() {
        if (lease != null) {
            lease.abandon();
            lease = null;
        }
    }

    @Nullable
    OwnClaim get(String id) {
        return byId.get(id);
    }

    /** Wakes the claim that was revoked last. If that znode has gone, the namespace is being deleted, so this wakes all. */
    public CompletableFuture<Void> wakeRevoked() {
        return client.znodes()
                .read(client.layout().revoked())
                .thenAccept(last -> byId.keySet().stream()
                        .filter(id -> last.isEmpty() || id.equals(last.get().text()))
                        .forEach(id -> client.tellEngine(engine -> engine.wake(id))));
    }

    /** Tells whether a znode is one of this client's that has left its queue. */
    public boolean isBeingDeleted(ClaimName name) {
        OwnClaim own = byId.get(name.claimId());
        return own != null && own.state == State.ENDED && own.owns(name);
    }

    public boolean isEmpty() {
        return byId.isEmpty();
    }

    /** Tells whether any claim has yet to be released or to expire. */
    public boolean anyLive() {
        return byId.values().stream().anyMatch(own -> own.state != State.ENDED);
    }

    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        QueueDirectory directory =
                directories.computeIfAbsent(claim.name(), name -> new QueueDirectory(client, name, this));
        OwnClaim own = new OwnClaim(claim, queue, directory, client.leaseNanos());
        byId.put(claim.id(), own);
        CompletableFuture<Answer> answer = own.creation
                .thenCompose(trust -> directory.waiters.ask(own, trust))
                .thenCompose(first -> withdrawIfRefused(own, first));
        own.firstAnswer = answer;
        answer.whenComplete((first, failure) -> own.firstAnswer = null);
        directory.add(own);
        return answer;
    }

    /** Deletes the znode of a claim whose answer says that it was not stored. */
    CompletableFuture<Answer> withdrawIfRefused(OwnClaim own, Answer answer) {
        if (answer instanceof Answer.Busy) {
            return end(own).thenApply(done -> answer);
        }
        if (!(answer instanceof Answer.Mismatch)) {
            return completedFuture(answer);
        }
        own.directory.waiters.leave(own, State.LOST);
        own.directory.waiters.advance();
        return own.directory
                .delete(own, false)
                .thenCompose(done -> peers.clearIfUnused(own.directory.path, own.made))
                .thenCompose(capacity -> {
                    boolean wanted = own.state != State.ENDED && !own.released;
                    forget(own);
                    if (capacity.isPresent() && capacity.getAsInt() != own.claim.capacity()) {
                        return completedFuture(new Answer.Mismatch(capacity.getAsInt()));
                    }
                    return wanted ? claim(own.claim, own.queue) : completedFuture(new Answer.Gone());
                });
    }

    public List<CompletableFuture<Answer>> renew(List<Claim> batch) {
        return new Renewals(client, this).renew(batch);
    }

    public CompletableFuture<Void> release(Claim claim) {
        OwnClaim own = byId.get(claim.id());
        if (own == null) {
            return completedFuture(null);
        }
        own.released = true;
        if (own.firstAnswer == null) {
            return end(own).thenRun(() -> {});
        }
        // Calls must take effect in order: the claim, then this release, then all later claims.
        CompletableFuture<CompletableFuture<Void>> begun = own.firstAnswer.handle((first, failure) -> {
            own.firstAnswer = null;
            return release(claim);
        });
        own.directory.holdBackUntil(begun);
        return begun.thenCompose(removal -> removal);
    }

    /** Ends a claim, and returns the current attempt to delete its znode. */
    CompletableFuture<?> end(OwnClaim own) {
        Waiters waiters = own.directory.waiters;
        boolean held = own.state == State.GRANTED;
        waiters.leave(own, State.ENDED);
        CompletableFuture<?> removal = own.removal;
        if (removal == null || removal.isCompletedExceptionally()) {
            removal = own.directory.delete(own, held).thenRun(() -> forget(own));
            own.removal = removal;
        }
        waiters.advance();
        if (held) {
            waiters.answerWaiters();
        }
        return removal;
    }

    private void forget(OwnClaim own) {
        if (byId.remove(own.claim.id(), own)) {
            budget.free(own);
            if (own.directory.forgetOne()) {
                directories.remove(own.claim.name(), own.directory);
            }
        }
    }

    /** Expires claims, repeats failed deletions, checks the leases of blockers, and reports claims whose lease has ended. */
    public void sweep() {
        if (client.connection().isQuiet()) {
            recover();
        }
        long now = System.nanoTime();
        List<OwnClaim> due = byId.values().stream()
                .filter(own -> isOver(own, now) || (own.isQueued() && own.hasLostLease()))
                .toList();
        // All leave first, so that none of them is granted the position of another.
        due.stream().filter(OwnClaim::isQueued).forEach(own -> own.directory.waiters.lose(own));
        due.stream().filter(own -> isOver(own, now)).forEach(this::end);
        due.forEach(own -> own.directory.waiters.advance());
        // The engine's renewal may be too late, since it may have been scheduled before the waiter was first in line.
        List.copyOf(directories.values()).forEach(directory -> directory.waiters.advanceIfDue(now));
        peers.forgetOutdated();
    }

    /**
     * No request is in flight, so nothing should be waiting for one. If something is, an {@link OutOfMemoryError} has
     * interrupted a step, and the state of its name cannot be trusted. The claims of that name are then lost, and deleted
     * like any others. Later claims start with a new state.
     */
    private void recover() {

        Set<QueueDirectory> broken = byId.values().stream()
                .filter(OwnClaim::isPending)
                .map(own -> own.directory)
                .collect(Collectors.toSet());
        if (broken.isEmpty()) {
            return;
        }
        LOG.warn(
                "An error interrupted the ZooKeeper store's work on {} names. Their claims are given up.",
                broken.size());
        peers.forgetChecks();
        if (lease != null) {
            lease.batcher = new WriteBatcher(lease);
        }
        directories.values().removeAll(broken);
        List<OwnClaim> lost = byId.values().stream()
                .filter(own -> broken.contains(own.directory))
                .toList();
        for (OwnClaim own : lost) {

            own.firstAnswer = null;
            own.removal = null;
            own.directory.waiters.lose(own);
        }
        lost.forEach(own -> own.creation.completeExceptionally(
                new StoreUnavailableException("An error interrupted the request to ZooKeeper")));
    }

    private static boolean isOver(OwnClaim own, long now) {
        return own.state == State.ENDED || own.hasExpired(now);
    }
}
