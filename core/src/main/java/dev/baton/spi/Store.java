package dev.baton.spi;

import dev.baton.inspect.Finding;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps, for each name, an ordered queue of leased, weighted claims. A claim is granted when its weight and that of all
 * live claims before it fit the capacity. Only the store's clock expires a claim, a grant never extends one, and a name
 * without claims takes no space. A store knows nothing of threads, waits and holds, which the engine handles.
 *
 * <p>Rules for every operation:
 *
 * <ul>
 *   <li>It never blocks and never waits for a lock. Any thread may call it, also from inside the completion of another
 *       operation or with its interrupt flag set.
 *   <li>It is idempotent by claim id, because a failure means that the outcome is unknown.
 *   <li>While the store is healthy, operations on one name take effect in the order of the calls.
 *   <li>It fails with {@link dev.baton.StoreUnavailableException}, or with {@link dev.baton.StoreSetupException} if
 *       trying again cannot help. The engine stops waiting after the request timeout, and does all the retries. A
 *       store should drop work that it could not start by then, and replace a connection that has gone silent.
 * </ul>
 */
public interface Store extends AutoCloseable {

    /**
     * Puts a claim at the back of its name's queue, leased from now. The engine sends each id once; after a failure it
     * finds out what happened with {@link #renew}.
     *
     * @param queue false if a claim that cannot be granted at once should not be stored, but answered {@link Answer.Busy}
     */
    CompletableFuture<Answer> claim(Claim claim, boolean queue);

    /**
     * Extends the leases of these claims, whether granted or waiting, and reports the state of each. It first drops the
     * expired claims ahead of each one, and grants what then fits. It stores the current label. It also stores the weight
     * if that has gone down, which is a downgrade and keeps the claim's place and grant number. It never recreates a
     * claim, not even an expired one that nobody has removed yet.
     *
     * @return one future for each claim, in order, so that one failure holds up no other
     */
    List<CompletableFuture<Answer>> renew(List<Claim> claims);

    /**
     * Removes a claim, if it is there, and in the same atomic step grants those that then fit and tells their clients.
     * The engine retries for one lease. If the store's claims do not expire one by one, it must then keep trying itself.
     */
    CompletableFuture<Void> release(Claim claim);

    /**
     * Marks a granted claim, so that renewals no longer extend it and answer {@link Answer.Revoked}. It stays in place
     * until it is released or expires. Its client should be woken.
     *
     * @return whether such a claim exists
     */
    CompletableFuture<Boolean> revoke(String name, String claimId);

    /** Returns a name's live claims in order. This writes nothing. */
    CompletableFuture<List<StoredClaim>> inspect(String name);

    /**
     * Returns the live claims of some of the names that start with {@code prefix}. All claims of one name are in the same
     * page, adjacent and in order. It writes nothing, and does a bounded amount of work.
     *
     * @param cursor null for the first page
     */
    CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor);

    /** Returns the time by the store's clock, with one cheap round trip. */
    CompletableFuture<Instant> time();

    /** Tells where the locks are kept and whether grants are paused, with one cheap round trip. */
    CompletableFuture<StoreStatus> status();

    /** Checks version, rights, format version, and settings that endanger locks. This writes nothing. */
    CompletableFuture<List<Finding>> diagnose();

    /**
     * Returns the cells, or empty if the clients of this store do not agree on one order of events, as with a quorum of
     * independent servers. Such a store has no queues either, and the engine refuses the primitives that need them.
     */
    Optional<Cells> cells();

    /** Disconnects promptly. Claims that were not released must stay until their lease runs out. */
    @Override
    void close();
}
