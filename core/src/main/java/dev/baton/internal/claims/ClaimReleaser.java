package dev.baton.internal.claims;

import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Claim;
import dev.baton.spi.Store;
import dev.baton.support.PeriodicTask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Removes claims from the store. It keeps trying until the store confirms, or until the claim has expired anyway. */
final class ClaimReleaser {
    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(25);
    private static final int MAX_RETRIED_AT_ONCE = 16;

    private final ClientContext context;
    private final Store store;
    private final Set<Release> pending = Collections.synchronizedSet(new LinkedHashSet<>());

    /** For each name, the oldest few releases that have failed. A list is never changed, only replaced. */
    private final Map<String, List<Release>> failed = new ConcurrentHashMap<>();

    private final PeriodicTask ticks;

    ClaimReleaser(ClientContext context, Store store) {
        this.context = context;
        this.store = store;
        this.ticks = new PeriodicTask(
                context.scheduler()::schedule,
                () -> !pending.isEmpty(),
                () -> TICK,
                () -> pendingNow().forEach(Release::tick));
    }

    /** Takes charge of the claim. The caller sends the first attempt, after it has left its mutex. */
    Release prepare(Claim claim) {
        Release release = new Release(claim);
        pending.add(release);
        ticks.start();
        return release;
    }

    /** Repeats the failed releases of a name before a new claim, which would otherwise find its own client in the way. */
    void retryNow(String name) {
        failed.getOrDefault(name, List.of()).forEach(Release::send);
    }

    CompletableFuture<Void> allConfirmed() {
        return CompletableFuture.allOf(
                pendingNow().stream().map(release -> release.confirmed).toArray(CompletableFuture<?>[]::new));
    }

    void close() {
        pendingNow().forEach(Release::finish);
    }

    private List<Release> pendingNow() {
        return new ArrayList<>(pending);
    }

    final class Release {
        final CompletableFuture<Void> confirmed = new CompletableFuture<>();
        private final Claim claim;
        private final Moment start = context.now();
        private final AtomicInteger retries = new AtomicInteger();
        private volatile long retryAt = start.nanos() + context.requestTimeoutNanos();

        private Release(Claim claim) {
            this.claim = claim;
        }

        void send() {
            Futures.start(() -> store.release(claim)).whenComplete((ok, error) -> {
                if (error == null) {
                    finish();
                    return;
                }
                retryAt = context.now().nanos() + StoreCalls.retryDelay(retries.get() + 1);
                noteFailure();
                context.events().storeFailed(Futures.storeFailure(error));
            });
        }

        private void tick() {
            Moment now = context.now();
            if (now.since(start) >= context.leaseNanos()) {
                finish();
            } else if (now.nanos() - retryAt >= 0) {
                retries.incrementAndGet();
                retryAt = now.nanos() + context.requestTimeoutNanos();
                noteFailure();
                send();
            }
        }

        private void noteFailure() {
            failed.compute(claim.name(), (name, before) -> {
                List<Release> after = before == null ? new ArrayList<>() : new ArrayList<>(before);
                if (pending.contains(this) && after.size() < MAX_RETRIED_AT_ONCE && !after.contains(this)) {
                    after.add(this);
                }
                return after.isEmpty() ? null : after;
            });
        }

        private void finish() {
            pending.remove(this);
            failed.computeIfPresent(claim.name(), (name, before) -> {
                List<Release> after =
                        before.stream().filter(other -> other != this).toList();
                return after.isEmpty() ? null : after;
            });
            confirmed.complete(null);
        }
    }
}
