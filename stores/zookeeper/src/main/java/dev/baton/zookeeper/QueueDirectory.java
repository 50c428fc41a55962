package dev.baton.zookeeper;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.StoreException;
import dev.baton.StoreUnavailableException;
import dev.baton.spi.Claim;
import dev.baton.support.Names;
import dev.baton.zookeeper.OwnClaim.State;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.jspecify.annotations.Nullable;

/**
 * Creates and deletes this client's znodes in one name's directory, which exists only while the name is in use.
 *
 * <p>The first claim <em>founds</em> the directory in the same transaction, and is thereby granted. If it is still alone
 * at its release, the two go in one transaction too. Other claims <em>join</em>. A wrong guess costs a round trip.
 */
final class QueueDirectory {
    /** With more claims than this, a listing could exceed {@code jute.maxbuffer} and break the connection. */
    static final int MAX_CLAIMS = 14_000;
    /** A burst goes no further ahead of its replies than this, so that it learns in time that the queue is full. */
    private static final int MAX_UNDER_WAY = 128;

    private final Client client;
    private final Claims all;
    private final String path;
    private final PeerLeases peers;
    private final Deque<OwnClaim> unsent = new ArrayDeque<>(1);
    private @Nullable Admission admission;
    /** The claim that stands in for the admission while that is {@linkplain #compact dropped}. */
    private @Nullable OwnClaim founder;

    private int claims;
    private int underWay;
    /** Whether the directory is believed to exist. */
    private boolean exists;
    /** Whether it is believed to have had no claim but the one that founded it. */
    private boolean solitary;
    /** Whether a creation is under way that may have to be sent again, and that later claims must not overtake. */
    private boolean guessing;

    private @Nullable CompletableFuture<?> barrier;

    QueueDirectory(Client client, String name, Claims all, PeerLeases peers) {
        this.client = client;
        this.all = all;
        this.path = client.layout().queue(name);
        this.peers = peers;
        this.exists = client.litter().takeBack(path);
    }

    String path() {
        return path;
    }

    Admission admission() {
        if (admission == null) {
            admission = new Admission(client, path, all::hasEnded, peers, founder);
            founder = null;
        }
        return admission;
    }

    /** See {@link Admission#isDue}. */
    boolean isDue(long now) {
        return admission != null && admission.isDue(now);
    }

    /** Drops the admission if it has only ever had this holder, so that very many holds take little memory. */
    void compact(OwnClaim own) {
        if (admission != null && solitary && claims == 1 && own.state == State.GRANTED) {
            admission = null;
            founder = own;
        }
    }

    /** Starts the claim's {@link OwnClaim#creation}. */
    void add(OwnClaim own, SessionBudget budget) {
        if (++claims > MAX_CLAIMS) {
            refuse(own, tooLong(own));
        } else if (!budget.reserve(own)) {
            refuse(own, SessionBudget.exhausted());
        } else {
            own.notBefore = barrier;
            unsent.add(own);
            sendWhatMay();
        }
    }

    /** Keeps the claims that are added from now on from being sent until then. */
    void holdBackUntil(CompletableFuture<?> release) {
        barrier = barrier == null ? release : CompletableFuture.allOf(barrier, release);
        barrier.whenComplete((done, failure) -> sendWhatMay());
    }

    /** Forgets a claim whose znode is gone, and tells whether it was this client's last. */
    boolean forgetOne() {
        if (--claims == 0 && exists) {
            client.litter().add(path);
        }
        return claims == 0;
    }

    private void sendWhatMay() {
        while (!guessing && underWay < MAX_UNDER_WAY && !unsent.isEmpty()) {
            OwnClaim own = unsent.element();
            if (own.notBefore != null && !own.notBefore.isDone()) {
                return;
            }
            unsent.remove();
            if (admission().isFull()) {
                admission().measure();
                refuse(own, tooLong(own));
            } else if (own.state == State.NEW
                    && System.nanoTime() - own.made
                            < client.context().requestTimeout().toNanos()) {
                send(own);
            } else {
                refuse(own, new StoreUnavailableException("The claim could not be sent to ZooKeeper in time"));
            }
        }
    }

    private void send(OwnClaim own) {
        Claim claim = own.claim;
        Znodes znodes = client.znodes();
        boolean guess = admission().isEmpty();
        boolean founding = guess && !exists;
        guessing = guess;
        underWay++;
        solitary = founding;
        OwnLease under = all.lease();
        own.lease = under;
        own.ticket = admission().nextTicket();
        Op node = znodes.create(
                path + "/" + ClaimNode.prefix(claim, under),
                new ClaimData(claim.weight(), false, 0, claim.label()).bytes(),
                CreateMode.EPHEMERAL_SEQUENTIAL);
        List<Op> ops = founding
                ? List.of(
                        znodes.create(
                                path, new QueueData(claim.capacity(), claim.name()).bytes(), CreateMode.CONTAINER),
                        node)
                : List.of(node);
        (founding ? under.writeInBatch(ops) : under.write(ops)).whenComplete((extension, failure) -> {
            guessing &= !guess;
            underWay--;
            if (failure == null) {
                created(own, extension, founding);
            } else {
                notCreated(own, failure, founding, ops.get(ops.size() - 1).getPath());
            }
            sendWhatMay();
        });
        if (!founding) {
            admission().expectNewcomer();
        }
    }

    private void created(OwnClaim own, OwnLease.Extension extension, boolean founding) {
        String created = ((OpResult.CreateResult) extension.results().get(founding ? 1 : 0)).getPath();
        exists = true;
        own.node = ClaimNode.parse(created.substring(created.lastIndexOf('/') + 1));
        own.czxid = extension.zxid();
        if (!founding && admission().isFull()) {
            refuse(own, tooLong(own));
            return;
        }
        if (own.state == State.NEW) {
            own.deadline = extension.sent() + client.context().lease().toNanos();
            admission().enter(own, founding);
        }
        own.creation.complete(extension.trust());
    }

    private void notCreated(OwnClaim own, Throwable failure, boolean founding, String nodePath) {
        String leasePath =
                client.layout().lease(Objects.requireNonNull(own.lease).id());
        if (founding ? Failures.is(failure, Code.NODEEXISTS) : Failures.isMissing(failure, nodePath)) {
            exists = founding;
            unsent.addFirst(own);
        } else if (Failures.isMissing(failure, leasePath)) {
            unsent.addFirst(own);
        } else if (Failures.is(failure, Code.NOAUTH, Code.INVALIDACL, Code.NONODE, Code.QUOTAEXCEEDED)) {
            refuse(own, failure);
        } else {
            exists = true;
            solitary = false;
            own.maybeCreated = true;
            own.state = own.state == State.NEW ? State.UNKNOWN : own.state;
            own.creation.completeExceptionally(failure);
        }
    }

    private void refuse(OwnClaim own, Throwable why) {
        admission().leave(own, State.ENDED);
        own.creation.completeExceptionally(why);
    }

    private static StoreException tooLong(OwnClaim own) {
        return new StoreUnavailableException("The queue of " + Names.quote(own.claim.name()) + " is full: ZooKeeper"
                + " can list no more than " + MAX_CLAIMS + " claims of one name");
    }

    /** Finds out whether a creation whose reply was lost has happened, and if so notes the znode. */
    CompletableFuture<?> locate(OwnClaim own) {
        if (!own.maybeCreated) {
            return completedFuture(null);
        }
        // The server drops what is left of an old connection's requests, so the creation cannot come after this write.
        return client.stamp()
                .thenCombine(client.znodes().children(path), (now, children) -> find(own, children))
                .thenCompose(node -> node == null
                        ? completedFuture(Optional.<Znode>empty())
                        : client.znodes().read(path + "/" + node.name()).whenComplete((found, failure) -> {
                            if (failure == null && found.isPresent()) {
                                own.node = node;
                                own.czxid = found.get().stat().getCzxid();
                            }
                        }))
                .thenRun(() -> own.maybeCreated = false);
    }

    private static @Nullable ClaimNode find(OwnClaim own, List<String> children) {
        String start = own.claim.id() + "_";
        return children.stream()
                .filter(child -> child.startsWith(start))
                .findAny()
                .map(ClaimNode::parse)
                .orElse(null);
    }

    /** Deletes the znode of a claim that has left the queue, if it has one or is about to. */
    CompletableFuture<?> delete(OwnClaim own) {
        return Futures.after(own.creation, failure -> locate(own).thenApply(done -> own.node != null))
                .thenCompose(known -> known ? deleteKnown(own) : completedFuture(true));
    }

    private CompletableFuture<Boolean> deleteKnown(OwnClaim own) {
        String node = own.path();
        Znodes znodes = client.znodes();
        if (!solitary || claims > 1) {
            return znodes.delete(node, Znodes.ANY_VERSION);
        }
        solitary = false;
        exists = false;
        List<Op> both = List.of(Op.delete(node, Znodes.ANY_VERSION), Op.delete(path, Znodes.ANY_VERSION));
        return Futures.after(Objects.requireNonNull(own.lease).writeInBatch(both), failure -> {
            if (failure == null) {
                return completedFuture(true);
            }
            exists = true;
            return znodes.delete(node, Znodes.ANY_VERSION);
        });
    }
}
