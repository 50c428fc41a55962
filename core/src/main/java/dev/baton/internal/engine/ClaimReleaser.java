package dev.baton.internal.engine;

import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Claim;
import dev.baton.support.PeriodicTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Takes claims out of the store, and keeps trying until each is confirmed gone or has expired anyway. */
final class ClaimReleaser {
    private static final long ROUND = TimeUnit.MILLISECONDS.toNanos(25);
    private static final int MAX_HURRIED = 16;

    private final LockEngine engine;
    private final Set<Release> pending = ConcurrentHashMap.newKeySet();
    /** By name, the oldest few releases that have failed at least once. The lists are never changed, only replaced. */
    private final Map<String, List<Release>> failed = new ConcurrentHashMap<>();

    private final PeriodicTask rounds;

    ClaimReleaser(LockEngine engine) {
        this.engine = engine;
        this.rounds = new PeriodicTask(
                engine.scheduler::schedule,
                () -> !pending.isEmpty(),
                () -> ROUND,
                () -> pending.forEach(Release::attend));
    }

    /** Takes charge of the claim now, and returns what sends the first attempt. */
    Runnable prepare(Claim claim, CompletableFuture<Void> done) {
        Release release = new Release(claim, done);
        pending.add(release);
        rounds.start();
        return release::send;
    }

    /** Resends this name's failed releases ahead of a new claim, which would else find its own client in the way. */
    void hurry(String name) {
        failed.getOrDefault(name, List.of()).forEach(Release::send);
    }

    CompletableFuture<Void> drained() {
        return CompletableFuture.allOf(
                pending.stream().map(release -> release.done).toArray(CompletableFuture<?>[]::new));
    }

    private final class Release {
        final Claim claim;
        final CompletableFuture<Void> done;
        final Moment start = engine.scheduler.now();
        volatile long retryAt = start.nanos() + engine.settings.requestTimeout().toNanos();
        volatile int attempts;

        Release(Claim claim, CompletableFuture<Void> done) {
            this.claim = claim;
            this.done = done;
        }

        void send() {
            Futures.start(() -> engine.store.release(claim)).whenComplete((ok, error) -> {
                if (error == null) {
                    finish();
                    return;
                }
                retryAt = engine.scheduler.now().nanos() + StoreCalls.retryDelay(attempts + 1);
                remember();
                engine.events.storeFailed(Futures.storeFailure(error));
            });
        }

        @SuppressWarnings("NonAtomicVolatileUpdate") // Only the timer thread counts.
        void attend() {
            Moment now = engine.scheduler.now();
            if (now.since(start) >= engine.settings.lease().toNanos()) {
                finish();
            } else if (now.nanos() - retryAt >= 0) {
                attempts++;
                retryAt = now.nanos() + engine.settings.requestTimeout().toNanos();
                remember();
                send();
            }
        }

        private void remember() {
            failed.compute(claim.name(), (name, before) -> {
                List<Release> after = before == null ? new ArrayList<>() : new ArrayList<>(before);
                if (pending.contains(this) && after.size() < MAX_HURRIED && !after.contains(this)) {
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
            done.complete(null);
        }
    }
}
