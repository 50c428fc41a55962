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
import dev.baton.zookeeper.internal.format.HeadHint;
import dev.baton.zookeeper.internal.format.Layout;
import dev.baton.zookeeper.internal.format.QueueData;
import dev.baton.zookeeper.internal.queue.OwnClaim.State;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;

/**
 * Creates and deletes this client's znodes in the directory of one name. The directory exists only while the name is used.
 *
 * <p>The first claim creates the directory in the same transaction, and so is granted at once. If it is still alone when
 * it is released, one transaction deletes both. The client guesses whether the directory exists, and a wrong guess costs
 * one round trip.
 */
final class QueueDirectory {
    /** A burst learns only from the replies that the queue is full, so this limits by how much it can exceed the limit. */
    private static final int MAX_IN_FLIGHT = 128;

    final String path;
    final Waiters waiters;
    /** Completes when the releases that have been called so far are sent. */
    CompletableFuture<?> earlierReleases = completedFuture(null);

    private final Client client;
    private final Claims all;
    private final Deque<OwnClaim> unsent = new ArrayDeque<>(1);
    private int claims;
    private int inFlight;

    /** Whether the directory is believed to exist. */
    private boolean exists;
    /** Whether it is believed to have had no claim except the one that created it. */
    private boolean uncontended;
    /** Whether a creation is in flight that may have to be sent again. Later claims must not overtake it. */
    private boolean guessing;

    QueueDirectory(Client client, String name, Claims all) {
        this.client = client;
        this.all = all;
        this.path = client.layout().queue(name);
        this.waiters = new Waiters(client, path, all);
        this.exists = client.deferredDeletes().cancel(path);
    }

    /** Starts the claim's {@link OwnClaim#creation}. */
    void add(OwnClaim own) {
        if (++claims > Layout.MAX_CLAIMS) {
            refuse(own, tooLong(own));
        } else if (!all.budget.reserve(own)) {
            refuse(own, SessionBudget.exhausted());
        } else {

            unsent.add(own);
            sendWaiting();
        }
    }

    /** Delays the claims that are added from now on, until this release has been sent. */
    void holdBackUntil(CompletableFuture<?> release) {
        earlierReleases = CompletableFuture.allOf(earlierReleases, release);
        earlierReleases.whenComplete((done, failure) -> sendWaiting());
    }

    /** Forgets a claim whose znode is gone, and tells whether it was this client's last. */
    boolean forgetOne() {
        if (--claims == 0 && exists) {
            client.deferredDeletes().add(path);
        }
        return claims == 0;
    }

    private void sendWaiting() {
        while (!guessing
                && inFlight < MAX_IN_FLIGHT
                && !unsent.isEmpty()
                && unsent.element().notBefore.isDone()) {
            OwnClaim own = unsent.remove();
            if (isFull()) {
                waiters.view.count();
                refuse(own, tooLong(own));
            } else if (own.state != State.NEW || client.hasTimedOut(own.made)) {
                refuse(own, new StoreUnavailableException("The claim could not be sent to ZooKeeper in time"));
            } else {
                send(own);
            }
        }
    }

    private boolean isFull() {
        return waiters.view.length > Layout.MAX_CLAIMS;
    }

    private void send(OwnClaim own) {
        Claim claim = own.claim;
        boolean guess = !waiters.view.hasOwnClaims();
        boolean creator = guess && !exists;
        guessing = guess;
        uncontended = creator;
        inFlight++;
        OwnLease lease = all.lease();
        own.lease = lease;
        String prefix = path + "/" + ClaimName.prefix(claim, lease.number);
        byte[] data = new ClaimData(claim.weight(), false, 0, claim.label()).bytes();
        Op node = client.znodes().create(prefix, data, CreateMode.EPHEMERAL_SEQUENTIAL);
        (creator ? lease.batcher.add(List.of(createDirectory(claim), node)) : lease.write(List.of(node)))
                .whenComplete((extension, failure) -> {
                    guessing &= !guess;
                    inFlight--;
                    if (failure == null) {
                        created(own, extension, creator);
                    } else {
                        notCreated(own, failure, creator, prefix);
                    }
                    sendWaiting();
                });
        if (!creator) {
            waiters.view.claimSent(waiters.isEmpty());
        }
    }

    private Op createDirectory(Claim claim) {
        return client.znodes()
                .create(path, new QueueData(claim.capacity(), claim.name()).bytes(), CreateMode.CONTAINER);
    }

    private void created(OwnClaim own, OwnLease.Extension extension, boolean creator) {
        exists = true;
        own.node = ClaimName.of(((OpResult.CreateResult) extension.results().get(creator ? 1 : 0)).getPath());
        own.czxid = extension.zxid();
        if (!creator && isFull()) {
            refuse(own, tooLong(own));
            return;
        }
        if (own.state == State.NEW) {
            own.deadline = extension.sent() + client.leaseNanos();
            waiters.enter(own, creator);
        }
        own.creation.complete(extension.trust());
    }

    private void notCreated(OwnClaim own, Throwable failure, boolean creator, String prefix) {
        boolean wrongGuess = creator ? Failures.is(failure, Code.NODEEXISTS) : Failures.isMissing(failure, prefix);
        if (wrongGuess || Failures.isMissing(failure, requireNonNull(own.lease).path)) {
            exists = wrongGuess ? creator : exists;
            own.lease = null;
            unsent.addFirst(own);
            return;
        }
        if (Failures.is(failure, Code.NOAUTH, Code.INVALIDACL, Code.NONODE, Code.QUOTAEXCEEDED)) {
            own.lease = null;
        } else {
            // The znode may have been created. It is withdrawn, and the engine makes a new claim.
            exists = true;
            uncontended = false;
        }
        refuse(own, failure);
    }

    /** Ends a claim. The next {@link Claims#sweep} deletes its znode, if it has one. */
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

    /**
     * Deletes the znode of a claim that has left the queue, if it has one or is about to.
     *
     * @param held whether the claim was granted, so that others now move up
     */
    CompletableFuture<?> delete(OwnClaim own, boolean held) {
        return Futures.after(own.creation, failure -> {
            if (own.lease == null) {
                return completedFuture(true);
            }
            return own.node == null ? findAndDelete(own) : deleteKnown(own, held);
        });
    }

    /** The server drops the remaining requests of an old connection, so a lost creation cannot follow the clock's write. */
    private CompletableFuture<Boolean> findAndDelete(OwnClaim own) {
        return client.readServerTime()
                .thenCombine(client.znodes().children(path), (now, children) -> ClaimName.parseAll(children))
                .thenCompose(names -> names.stream()
                        .filter(own::owns)
                        .findAny()
                        .map(name -> client.znodes().delete(path + "/" + name.text()))
                        .orElse(completedFuture(true)));
    }

    /** Deletes the directory too if nobody else has used it, and writes a {@link HeadHint} if the queue is long. */
    private CompletableFuture<Boolean> deleteKnown(OwnClaim own, boolean held) {
        Op node = Op.delete(own.path(), Znodes.ANY_VERSION);
        Op hint = held && waiters.view.length >= Blockers.MIN_READS ? waiters.view.headHint() : null;
        CompletableFuture<?> combined;
        if (hint != null) {
            combined = client.znodes().write(List.of(node, hint));
        } else if (uncontended && claims == 1 && !own.hasLostLease()) {
            uncontended = false;
            exists = false;
            combined = requireNonNull(own.lease).batcher.add(List.of(node, Op.delete(path, Znodes.ANY_VERSION)));
        } else {
            return client.znodes().delete(node.getPath());
        }
        return Futures.after(combined, failure -> {
            exists |= failure != null;
            return failure == null ? completedFuture(true) : client.znodes().delete(node.getPath());
        });
    }
}
