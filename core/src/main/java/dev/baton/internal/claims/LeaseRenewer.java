package dev.baton.internal.claims;

import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.Moment;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.Store;
import dev.baton.support.Effects;
import dev.baton.support.PeriodicTask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Checks all of a client's claims at regular ticks, and renews those that are due in batches. One periodic task serves
 * every deadline, so a short hold never touches a timer. Held claims are always renewed first. The ticks pause while no
 * claim needs one, so a client that only holds or waits uses next to no CPU.
 */
final class LeaseRenewer {
    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(25);

    /** Lengthens the tick, so that checking very many claims takes a small share of one core. */
    private static final long TICK_PER_CLAIM = TimeUnit.MICROSECONDS.toNanos(1);

    private static final int BATCH_SIZE = 500;

    /** Waiting claims have no more requests open than this, so that they cannot crowd out the held ones. */
    private static final int MAX_WAITING_IN_FLIGHT = 2 * BATCH_SIZE;

    private final ClientContext context;
    private final Store store;
    private final ClaimRegistry registry;
    private final PeriodicTask ticks;
    private volatile boolean tickRequested;

    // Only the timer's thread uses these.
    private int waitingInFlight;
    private boolean paused;
    private @Nullable Future<?> endOfPause;

    LeaseRenewer(ClientContext context, Store store, ClaimRegistry registry) {
        this.context = context;
        this.store = store;
        this.registry = registry;
        this.ticks = new PeriodicTask(
                context.scheduler()::schedule,
                () -> (tickRequested || !paused) && !registry.all().isEmpty(),
                () -> TICK + TICK_PER_CLAIM * registry.all().size(),
                this::tick);
    }

    void add(ClaimState claim) {
        registry.add(claim);
        requestTick();
    }

    void requestTick() {
        if (!tickRequested) {
            tickRequested = true;
        }
        ticks.start();
    }

    void remove(ClaimState claim) {
        registry.remove(claim);
    }

    private void tick() {
        tickRequested = false;
        paused = false;
        Moment now = context.now();
        List<StoreRequest> batch = new ArrayList<>();
        List<ClaimState> waiting = new ArrayList<>();
        for (ClaimState claim : registry.all()) {
            if (claim.schedule.skipNanosLeft(now) > 0) {
                continue;
            }
            if (claim.isHeld()) {
                check(claim, batch, true);
            } else {
                waiting.add(claim);
            }
        }
        flush(batch);
        int room = MAX_WAITING_IN_FLIGHT - waitingInFlight;
        waitingInFlight = 0;
        for (ClaimState claim : waiting) {
            room -= check(claim, batch, room > 0) ? 1 : 0;
            waitingInFlight += claim.schedule.isAwaitingAnswer() ? 1 : 0;
        }
        flush(batch);
        pauseWhileAllClaimsAreSkipped();
    }

    private void pauseWhileAllClaimsAreSkipped() {
        Moment now = context.now();
        long nanos = RenewalSchedule.LONGEST_SKIP;
        for (ClaimState claim : registry.all()) {
            nanos = Math.min(nanos, claim.schedule.skipNanosLeft(now));
            if (nanos <= TICK) {
                return;
            }
        }
        if (endOfPause != null) {
            endOfPause.cancel(false);
        }
        if (!registry.all().isEmpty()) {
            endOfPause = context.scheduler().schedule(nanos - TICK, ticks::start);
            paused = true;
        }
    }

    /** Returns whether a renewal of the claim was started. */
    private boolean check(ClaimState claim, List<StoreRequest> batch, boolean mayRenew) {
        int before = batch.size();
        Effects.runSafely(() -> claim.queue.step(() -> claim.tick(mayRenew ? batch : null)));
        boolean started = batch.size() > before;
        if (batch.size() == BATCH_SIZE) {
            flush(batch);
        }
        return started;
    }

    private void flush(List<StoreRequest> batch) {
        if (!batch.isEmpty()) {
            renew(batch);
            batch.clear();
        }
    }

    void renew(List<StoreRequest> requests) {
        List<Claim> claims = requests.stream().map(StoreRequest::claim).toList();
        List<CompletableFuture<Answer>> replies;
        try {
            replies = store.renew(claims);
        } catch (RuntimeException e) {
            replies = Collections.nCopies(claims.size(), CompletableFuture.failedFuture(e));
        }
        for (int i = 0; i < claims.size(); i++) {
            requests.get(i).awaitReply(replies.get(i));
        }
    }
}
