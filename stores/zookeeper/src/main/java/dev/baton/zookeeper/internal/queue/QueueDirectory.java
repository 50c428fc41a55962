package dev.baton.zookeeper.internal.queue;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.LimitExceededException;
import dev.baton.StoreUnavailableException;
import dev.baton.spi.Claim;
import dev.baton.support.Names;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Failures;
import dev.baton.zookeeper.internal.client.Futures;
import dev.baton.zookeeper.internal.client.Znodes;
import dev.baton.zookeeper.internal.format.ClaimData;
import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.format.Layout;
import dev.baton.zookeeper.internal.format.QueueData;
import dev.baton.zookeeper.internal.format.Znode;
import dev.baton.zookeeper.internal.queue.OwnClaim.State;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.jspecify.annotations.Nullable;

/**
 * Creates and deletes this client's znodes in the directory of one name. The directory exists only while the name is used.
 *
 * <p>The first claim creates the directory in the same transaction, and so is granted at once. If it is still alone when
 * it is released, one transaction deletes both. The client guesses whether the directory exists, and a wrong guess costs
 * one round trip.
 */
final class QueueDirectory {

    private final Client client;
    private final Claims all;
    private final String path;

    private final Deque<OwnClaim> unsent = new ArrayDeque<>(1);
    final Waiters waiters;

    private int claims;

    /** Whether the directory is believed to exist. */
    private boolean exists;
    /** Whether it is believed to have had no claim except the one that created it. */
    private boolean uncontended;
    /** Whether a creation is in flight that may have to be sent again. Later claims must not overtake it. */
    private boolean guessing;

    private @Nullable CompletableFuture<?> barrier;

    QueueDirectory(Client client, String name, Claims all, PeerLeases peers) {
        this.client = client;
        this.all = all;
        this.path = client.layout().queue(name);
        this.waiters = new Waiters(client, path, all::isBeingDeleted, peers);
        this.exists = client.deferredDeletes().cancel(path);
    }

    String path() {
        return path;
    }

    /** Starts the claim's {@link OwnClaim#creation}. */
    void add(OwnClaim own, SessionBudget budget) {
        if (++claims > Layout.MAX_CLAIMS) {
            refuse(own, tooLong(own));
        } else if (!budget.reserve(own)) {
            refuse(own, SessionBudget.exhausted());
        } else {
            own.notBefore = barrier;
            unsent.add(own);
            all.throttle.schedule(this);
        }
    }

    /** Delays the claims that are added from now on, until this release has been sent. */
    void holdBackUntil(CompletableFuture<?> release) {
        barrier = barrier == null ? release : CompletableFuture.allOf(barrier, release);
        barrier.whenComplete((done, failure) -> all.throttle.schedule(this));
    }

    /** Forgets a claim whose znode is gone, and tells whether it was this client's last. */
    boolean forgetOne() {
        if (--claims == 0 && exists) {
            client.deferredDeletes().add(path);
        }
        return claims == 0;
    }

    /** Sends or refuses the next claim. Returns false if there is none that may go now. */
    boolean sendNext() {
        OwnClaim own = unsent.peek();
        if (guessing || own == null || (own.notBefore != null && !own.notBefore.isDone())) {
            return false;
        }
        unsent.remove();
        if (isFull()) {
            waiters.view.count();
            refuse(own, tooLong(own));
        } else if (own.state == State.NEW
                && all.throttle.stalledFor(own.made)
                        < client.context().requestTimeout().toNanos()) {
            send(own);
        } else {
            refuse(own, new StoreUnavailableException("The claim could not be sent to ZooKeeper in time"));
        }
        return true;
    }

    private boolean isFull() {
        return waiters.view.length() > Layout.MAX_CLAIMS;
    }

    private void send(OwnClaim own) {
        Claim claim = own.claim;
        Znodes znodes = client.znodes();
        boolean guess = !waiters.view.hasOwnClaims();
        boolean createsDirectory = guess && !exists;
        guessing = guess;
        all.throttle.sent();
        uncontended = createsDirectory;
        OwnLease lease = all.lease();
        own.lease = lease;
        own.ticket = waiters.view.nextTicket();
        Op node = znodes.create(
                path + "/" + ClaimName.prefix(claim, lease.number()),
                new ClaimData(claim.weight(), false, 0, claim.label()).bytes(),
                CreateMode.EPHEMERAL_SEQUENTIAL);
        List<Op> ops = createsDirectory
                ? List.of(
                        znodes.create(
                                path, new QueueData(claim.capacity(), claim.name()).bytes(), CreateMode.CONTAINER),
                        node)
                : List.of(node);
        (createsDirectory ? lease.writeInBatch(ops) : lease.write(ops)).whenComplete((extension, failure) -> {
            guessing &= !guess;
            all.throttle.answered(failure == null);
            if (failure == null) {
                created(own, extension, createsDirectory);
            } else {
                notCreated(
                        own, failure, createsDirectory, ops.get(ops.size() - 1).getPath());
            }
            all.throttle.schedule(this);
        });
        if (!createsDirectory) {
            waiters.prepareForNewClaim();
        }
    }

    private void created(OwnClaim own, OwnLease.Extension extension, boolean createsDirectory) {
        String created = ((OpResult.CreateResult) extension.results().get(createsDirectory ? 1 : 0)).getPath();
        exists = true;
        own.node = ClaimName.parse(created.substring(created.lastIndexOf('/') + 1));
        own.czxid = extension.zxid();
        if (!createsDirectory && isFull()) {
            refuse(own, tooLong(own));
            return;
        }
        if (own.state == State.NEW) {
            own.deadline = extension.sent() + client.context().lease().toNanos();
            waiters.enter(own, createsDirectory);
        }
        own.creation.complete(extension.trust());
    }

    private void notCreated(OwnClaim own, Throwable failure, boolean createsDirectory, String nodePath) {
        String leasePath = requireNonNull(own.lease).path();
        if (createsDirectory ? Failures.is(failure, Code.NODEEXISTS) : Failures.isMissing(failure, nodePath)) {
            exists = createsDirectory;
            unsent.addFirst(own);
        } else if (Failures.isMissing(failure, leasePath)) {
            unsent.addFirst(own);
        } else if (Failures.is(failure, Code.NOAUTH, Code.INVALIDACL, Code.NONODE, Code.QUOTAEXCEEDED)) {
            refuse(own, failure);
        } else {
            exists = true;
            uncontended = false;
            own.maybeCreated = true;
            own.state = own.state == State.NEW ? State.UNKNOWN : own.state;
            own.creation.completeExceptionally(failure);
        }
    }

    private void refuse(OwnClaim own, Throwable why) {
        waiters.leave(own, State.ENDED);
        own.creation.completeExceptionally(why);
    }

    private static LimitExceededException tooLong(OwnClaim own) {
        return new LimitExceededException(
                "claims per name",
                "ZooKeeper can list " + Layout.MAX_CLAIMS + " claims of one name, and " + Names.quote(own.claim.name())
                        + " has that many. Use fewer holders and waiters at once.");
    }

    /** Finds out whether a creation whose reply was lost has happened, and if so notes the znode. */
    CompletableFuture<?> locate(OwnClaim own) {
        if (!own.maybeCreated) {
            return completedFuture(null);
        }
        // The server drops the remaining requests of an old connection, so the creation cannot follow this write.
        return client.readServerTime()
                .thenCombine(client.znodes().children(path), (now, children) -> find(own, children))
                .thenCompose(node -> node == null
                        ? completedFuture(Optional.<Znode>empty())
                        : client.znodes().read(path + "/" + node.text()).whenComplete((found, failure) -> {
                            if (failure == null && found.isPresent()) {
                                own.node = node;
                                own.czxid = found.get().stat().getCzxid();
                            }
                        }))
                .thenRun(() -> own.maybeCreated = false);
    }

    private static @Nullable ClaimName find(OwnClaim own, List<String> children) {
        return ClaimName.parseAll(children).filter(own::owns).findAny().orElse(null);
    }

    /** Deletes the znode of a claim that has left the queue, if it has one or is about to. */
    CompletableFuture<?> delete(OwnClaim own) {
        return Futures.after(own.creation, failure -> locate(own).thenApply(done -> own.node != null))
                .thenCompose(known -> known ? deleteKnown(own) : completedFuture(true));
    }

    private CompletableFuture<Boolean> deleteKnown(OwnClaim own) {
        String node = own.path();
        Znodes znodes = client.znodes();
        if (!uncontended || claims > 1 || requireNonNull(own.lease).hasEnded()) {
            return znodes.delete(node, Znodes.ANY_VERSION);
        }
        uncontended = false;
        exists = false;
        List<Op> both = List.of(Op.delete(node, Znodes.ANY_VERSION), Op.delete(path, Znodes.ANY_VERSION));
        return Futures.after(requireNonNull(own.lease).writeInBatch(both), failure -> {
            if (failure == null) {
                return completedFuture(true);
            }
            exists = true;
            return znodes.delete(node, Znodes.ANY_VERSION);
        });
    }
}
