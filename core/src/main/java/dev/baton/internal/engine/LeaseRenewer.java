package dev.baton.internal.engine;

import dev.baton.LossReason;
import dev.baton.internal.runtime.Moment;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoreListener;
import dev.baton.support.PeriodicTask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Looks after all of a client's claims. It brings them the store's notifications, and goes round them regularly to renew
 * in batches whatever is due. One round serves every deadline, so that a short hold never touches a timer.
 */
final class LeaseRenewer implements StoreListener {
    private static final long ROUND = TimeUnit.MILLISECONDS.toNanos(25);
    /** Stretches the round, so that visiting very many claims stays a small share of one core. */
    private static final long ROUND_PER_LEASE = TimeUnit.MICROSECONDS.toNanos(1);

    private static final int BATCH = 500;

    private final LockEngine engine;
    private final Map<String, ClaimState> leases = new ConcurrentHashMap<>();
    private final PeriodicTask rounds;

    LeaseRenewer(LockEngine engine) {
        this.engine = engine;
        this.rounds = new PeriodicTask(
                engine.scheduler::schedule,
                () -> !leases.isEmpty(),
                () -> ROUND + ROUND_PER_LEASE * leases.size(),
                this::round);
    }

    void add(ClaimState lease) {
        leases.put(lease.id, lease);
        rounds.start();
    }

    void remove(ClaimState lease) {
        leases.remove(lease.id);
    }

    private void round() {
        List<StoreRequest> batch = new ArrayList<>();
        Moment now = engine.scheduler.now();
        for (ClaimState lease : leases.values()) {
            if (lease.pacing.isResting(now)) {
                continue;
            }
            lease.line.step(() -> lease.attend(batch));
            if (batch.size() == BATCH) {
                renew(batch);
                batch.clear();
            }
        }
        if (!batch.isEmpty()) {
            renew(batch);
        }
    }

    void renew(List<StoreRequest> questions) {
        List<Claim> claims = questions.stream().map(StoreRequest::claim).toList();
        List<CompletableFuture<Answer>> replies;
        try {
            replies = engine.store.renew(claims);
        } catch (RuntimeException e) {
            replies = Collections.nCopies(claims.size(), CompletableFuture.failedFuture(e));
        }
        for (int i = 0; i < claims.size(); i++) {
            questions.get(i).listen(replies.get(i));
        }
    }

    @Override
    public void granted(String claimId, long grant, String term, int waiting) {
        tell(claimId, lease -> lease.offered(grant, term));
    }

    @Override
    public void wake(String claimId) {
        tell(claimId, ClaimState::wake);
    }

    @Override
    public void wakeAll() {
        leases.keySet().forEach(id -> tell(id, ClaimState::wakeIfWaiting));
    }

    void revoked(String claimId) {
        tell(claimId, claim -> claim.gone(LossReason.REVOKED));
    }

    boolean hasHoldersBesides(Thread thread) {
        return leases.values().stream().anyMatch(lease -> lease.isInUseBesides(thread));
    }

    void abandonHolders() {
        leases.keySet().forEach(id -> tell(id, ClaimState::abandon));
    }

    private void tell(String claimId, Consumer<ClaimState> news) {
        ClaimState lease = leases.get(claimId);
        if (lease != null) {
            lease.line.step(() -> news.accept(lease));
        }
    }
}
