package dev.baton.internal.claims;

import dev.baton.LimitExceededException;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.Lifecycle;
import dev.baton.spi.Store;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** All local queues of one client. It creates the parts that they share, and is the only way into this package. */
public final class LocalQueues {
    /** Each queue has a claim in the store, which must be renewed. */
    private static final int MAX_QUEUES = 200_000;

    private final Map<Object, LocalQueue> queues = new ConcurrentHashMap<>();
    private final ClientContext context;
    private final ClaimRegistry registry;
    private final ClaimReleaser releaser;
    private final TurnPolicy policy = new TurnPolicy();
    private final Function<LocalQueue, ClaimState> claimFactory;

    /** Creates the queues for a store that sends its notifications to {@code registry}. */
    public LocalQueues(ClientContext context, Store store, ClaimRegistry registry) {
        this.context = context;
        this.registry = registry;
        this.releaser = new ClaimReleaser(context, store);
        ClaimSender sender = new ClaimSender(context, store, releaser);
        LeaseRenewer renewer = new LeaseRenewer(context, store, registry);
        this.claimFactory = queue -> new ClaimState(queue, context, sender, renewer, releaser, policy);
    }

    /** Puts a waiter in its queue. Waiters that may use each other's claims share one, and any other has its own. */
    public void submit(Waiter waiter) {
        Object key = waiter.spec.passesClaim() ? waiter.spec : waiter;
        if (queues.size() >= MAX_QUEUES && !queues.containsKey(key)) {
            throw new LimitExceededException(
                    "claims per client",
                    "This Baton holds or waits for " + MAX_QUEUES + " locks. Release some, or use fewer names.");
        }
        LocalQueue queue;
        do {
            queue = queues.computeIfAbsent(
                    key, k -> new LocalQueue(waiter.spec, context, policy, claimFactory, q -> queues.remove(k, q)));
        } while (!queue.join(waiter));
    }

    /** Notes that a caller has only now learned that its release is complete. */
    public void releaseReturned(LockSpec spec) {
        policy.releaseReturned(spec, context.now());
    }

    /** Fails all waiters of a client that is closing. */
    public void failWaiters() {
        queues.values().forEach(queue -> queue.step(() -> queue.failAll(Lifecycle::closedError)));
    }

    /** Releases the claims that are kept for a holder that is expected back, and keeps none from now on. */
    public void stopKeepingClaims() {
        policy.stopKeepingClaims();
        queues.values().forEach(LocalQueue::advanceNow);
    }

    /** Tells whether a hold is still open, apart from those that belong to this thread. */
    public boolean hasHoldsBesides(Thread thread) {
        return registry.all().stream().anyMatch(claim -> claim.hasHoldsBesides(thread));
    }

    /** Ends all holds as lost, and releases the claims that nobody holds. */
    public void abandonHolds() {
        registry.all().forEach(claim -> claim.queue.step(claim::abandon));
    }

    /** Returns a future that completes when the store has confirmed the releases that are under way now. */
    public CompletableFuture<?> releasesConfirmed() {
        return releaser.allConfirmed();
    }

    /** Gives up the releases that the store has not confirmed. */
    public void close() {
        releaser.close();
    }
}
