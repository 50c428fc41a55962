package dev.baton.zookeeper.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.baton.spi.Claim;
import dev.baton.zookeeper.internal.format.ClaimName;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One of this client's claims, from the call that makes it until its znode is known to be gone. */
final class OwnClaim {

    enum State {
        /** Its znode is being created. */
        NEW,

        WAITING,
        GRANTED,
        /** It has left the queue. If it has a znode, that stays until it is released or its lease runs out. */
        LOST,
        /** It was released, has expired or could not be created. Its znode, if it has one, is being deleted. */
        ENDED
    }

    final QueueDirectory directory;
    /** Whether it may wait if it cannot be granted at once. */
    final boolean queue;

    /** When it was made, by {@link System#nanoTime}. */
    final long made = System.nanoTime();

    Claim claim;
    State state = State.NEW;
    /** When it expires unless it is renewed, by {@link System#nanoTime}. */
    long deadline;

    /** The answer to the call that made it, until that is given. */
    @Nullable
    CompletableFuture<?> firstAnswer;
    /** Whether its release has been called, which may still be waiting for that answer. */
    boolean released;
    /** Releases that were called before it was made, and must take effect before it is sent. */
    final CompletableFuture<?> notBefore;

    /** Its share of the {@link SessionBudget}. */
    int reservedBytes;
    /** The lease under which its creation was sent. It is null if the claim is sure to have no znode. */
    @Nullable
    OwnLease lease;
    /** Completes when its creation has succeeded or failed for good. The value is the trust of that write. */
    final CompletableFuture<Duration> creation = new CompletableFuture<>();
    /** Set while the znode is known. */
    @Nullable
    ClaimName node;

    /** The id of the transaction that created the znode, which is also the claim's grant number. */
    long czxid;

    /** Whether the engine was told that it waits. */
    boolean waited;
    /** The server's time at which it was granted after a wait, or 0. */
    long grantedAt;

    @Nullable
    CompletableFuture<?> removal;

    OwnClaim(Claim claim, boolean queue, QueueDirectory directory, long leaseNanos) {
        this.claim = claim;
        this.queue = queue;
        this.directory = directory;
        this.notBefore = directory.earlierReleases;
        this.deadline = made + leaseNanos;
    }

    boolean isQueued() {
        return state == State.WAITING || state == State.GRANTED;
    }

    boolean hasLostLease() {
        return lease != null && lease.hasEnded();
    }

    boolean hasExpired(long now) {
        return now - deadline >= 0;
    }

    /** Tells whether a znode is this claim's. The id alone could also be that of a clone's claim. */
    boolean owns(ClaimName name) {
        return lease != null && name.text().startsWith(claim.id() + "_" + lease.number + "_");
    }

    /** Tells whether something waits for a request about this claim. */
    boolean isPending() {
        return firstAnswer != null || directory.waiters.isUndecided(this) || (removal != null && !removal.isDone());
    }

    ClaimName node() {
        return requireNonNull(node);
    }

    long position() {
        return node().position(czxid);
    }

    String path() {
        return directory.path + "/" + node().text();
    }
}
