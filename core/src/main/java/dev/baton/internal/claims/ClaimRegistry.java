package dev.baton.internal.claims;

import dev.baton.LossReason;
import dev.baton.spi.StoreListener;
import dev.baton.support.Effects;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The claims that a client has in the store, by id. It passes the store's notifications on to them. */
public final class ClaimRegistry implements StoreListener {
    private final Map<String, ClaimState> claims = new ConcurrentHashMap<>();

    void add(ClaimState claim) {
        claims.put(claim.id, claim);
    }

    void remove(ClaimState claim) {
        claims.remove(claim.id);
    }

    Collection<ClaimState> all() {
        return claims.values();
    }

    @Override
    public void granted(String claimId, long grant, String term, int waiting) {
        update(claimId, claim -> claim.notified(grant, term, waiting));
    }

    @Override
    public void wake(String claimId) {
        update(claimId, ClaimState::wake);
    }

    @Override
    public void wakeAll() {
        claims.keySet().forEach(id -> update(id, ClaimState::wakeIfWaiting));
    }

    /** Ends the holds of a claim that is known to be revoked, without waiting for the store to say so. */
    public void revoked(String claimId) {
        update(claimId, claim -> claim.gone(LossReason.REVOKED));
    }

    /** This runs on the store's I/O threads, which no failure may reach. */
    private void update(String claimId, Consumer<ClaimState> change) {
        ClaimState claim = claims.get(claimId);
        if (claim != null) {
            Effects.runSafely(() -> claim.queue.step(() -> change.accept(claim)));
        }
    }
}
