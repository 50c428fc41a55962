package dev.baton.internal.claims;

import dev.baton.LimitExceededException;
import dev.baton.StoreException;
import dev.baton.internal.codec.Label;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Lifecycle;
import dev.baton.internal.runtime.Moment;
import dev.baton.spi.Answer;
import dev.baton.support.Effects;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The callers of one client that wait for the same thing, in order of arrival, and the claims that serve them. A lock
 * needs one claim at a time. A semaphore needs one for each caller that could hold at once.
 *
 * <p>The queue, its waiters, its claims and their holds change only inside {@link #step}. Each step ends with {@link
 * #advance}, which restores the invariant: every waiter has a claim ahead of it, and no claim is left that nobody needs.
 * Anything that reaches outside, such as a store call or a wake-up, is deferred with {@link #after}.
 */
final class LocalQueue {
    private static final int MAX_WAITERS = 1_000_000;

    /** A semaphore's callers beyond this many wait locally, so the store's queue stays short. */
    private static final int MAX_UNHELD_CLAIMS = 64;

    /** A new reader joins a held claim only in a rush of this many. Otherwise it queues behind any waiting writer. */
    private static final int RUSH_TO_SHARE = 5;

    final LockSpec spec;
    private final ClientContext context;
    private final TurnPolicy policy;
    private final Function<LocalQueue, ClaimState> claimFactory;
    private final Consumer<LocalQueue> onRetired;
    private final Runnable advanceNow = this::advanceNow;

    private final ReentrantLock mutex = new ReentrantLock();
    private final Effects effects = new Effects();
    private final WaiterList waiters = new WaiterList(this::after);

    /** The claims that nobody holds, oldest first. */
    private final List<ClaimState> unheld = new ArrayList<>(1);

    /** The held claims that may serve a waiter later. */
    private final OrderedSet<ClaimState> held = new OrderedSet<>();

    private Moment now;
    private boolean retired;
    private boolean storePaused;
    private long noClaimBefore;
    private long keepSpareClaimsUntil;
    private boolean keepTimerSet;
    private Moment lastAdmissionInOrder;

    /** How many callers in a row have arrived while another was waiting or had only just been admitted. */
    private int rush;

    /** The blocking waiter whose own thread runs this step, and which therefore needs no wake-up. */
    private @Nullable Waiter running;

    private CompletableFuture<?> stepResult = Futures.DONE;
    private CompletableFuture<?> lastRelease = Futures.DONE;

    LocalQueue(
            LockSpec spec,
            ClientContext context,
            TurnPolicy policy,
            Function<LocalQueue, ClaimState> claimFactory,
            Consumer<LocalQueue> onRetired) {
        this.spec = spec;
        this.context = context;
        this.policy = policy;
        this.claimFactory = claimFactory;
        this.onRetired = onRetired;
        this.now = context.now();
        this.noClaimBefore = now.nanos();
        this.keepSpareClaimsUntil = now.nanos();
        this.lastAdmissionInOrder = now;
    }

    /**
     * Makes a change under the mutex, and then runs its effects outside it.
     *
     * @return a future that completes when other processes can have what this step gave up
     */
    CompletableFuture<?> step(Runnable change) {
        try {
            Runnable deferred;
            CompletableFuture<?> result;
            mutex.lock();
            try {
                now = context.now();
                running = null;
                stepResult = Futures.DONE;
                if (!held.isEmpty()) {
                    held.first().checkValidity();
                }
                change.run();
                advance();
                result = stepResult;
                deferred = effects.take();
            } finally {
                mutex.unlock();
            }
            deferred.run();
            return result;
        } catch (OutOfMemoryError e) {
            context.scheduler().alert(advanceNow); // A later step restores the invariant and runs the effects.
            throw e;
        }
    }

    void advanceNow() {
        step(() -> {});
    }

    /** Returns the time of the current step. */
    Moment now() {
        return now;
    }

    void after(Runnable effect) {
        effects.add(effect);
    }

    private void advance() {
        admitWaiters();
        int needed = Math.min(Math.min(waiters.size(), MAX_UNHELD_CLAIMS), spec.maxClaims() - held.size());
        if (unheld.size() > needed) {
            dropSpareClaims(needed);
        }
        while (unheld.size() < needed && (now.nanos() - noClaimBefore >= 0 || waiters.anyOverdue())) {
            ClaimState claim = claimFactory.apply(this);
            unheld.add(claim);
            claim.start();
        }
        if (waiters.anyOverdue()) {
            decideOverdue();
        }
        if (!retired && waiters.isEmpty() && unheld.isEmpty() && held.isEmpty()) {
            onRetired.accept(this);
            retired = true;
        }
    }

    private void admitWaiters() {
        if (spec.sharesClaim() && !waiters.isEmpty() && !held.isEmpty()) {
            ClaimState claim = held.first();
            if (rush >= RUSH_TO_SHARE && claim.canAdmitAnotherReader()) {
                admitAll(claim);
            } else {
                detach(claim);
            }
        }
        int index = 0;
        while (index < unheld.size()) {
            ClaimState claim = unheld.get(index);
            if (claim.turn.isOver(now, waiters)) {
                claim.end();
            } else if (waiters.isEmpty() || !claim.canAdmit()) {
                index++;
            } else if (spec.sharesClaim()) {
                admitAll(claim);
            } else if (!mayOvertake(claim)) {
                lastAdmissionInOrder = now;
                admit(claim, waiters.first());
            } else if (running != null && waiters.contains(running)) {
                lastAdmissionInOrder = running == waiters.first() ? now : lastAdmissionInOrder;
                admit(claim, running);
            } else {
                waiters.inviteFirst();
                index++;
            }
        }
    }

    /**
     * Waking a thread takes long compared with a short hold. So for a limited time a released claim goes to the first
     * thread that comes for it, which is either the woken first waiter or a thread that is running anyway.
     */
    private boolean mayOvertake(ClaimState claim) {
        Waiter first = waiters.first();
        long overtakenFor = Math.min(now.since(first.start), now.since(lastAdmissionInOrder));
        return first.blocking && !waiters.anyOverdue() && overtakenFor < claim.turn.overtakingNanos(waiters.size());
    }

    private void admitAll(ClaimState claim) {
        lastAdmissionInOrder = now;
        while (!waiters.isEmpty()) {
            admit(claim, waiters.first());
        }
    }

    private void admit(ClaimState claim, Waiter waiter) {
        waiters.grant(waiter, claim);
        unheld.remove(claim);
        held.add(claim);
    }

    private void dropSpareClaims(int needed) {
        long keepFor = keepSpareClaimsUntil - now.nanos();
        if (keepFor <= 0 || !policy.mayKeepClaims()) {
            for (int i = unheld.size() - 1; i >= needed; i--) {
                unheld.get(i).withdraw();
            }
        } else if (!keepTimerSet) {
            context.scheduler().schedule(keepFor, () -> step(() -> keepTimerSet = false));
            keepTimerSet = true;
        }
    }

    /** Only a local holder, or an answer from the store, can show that the lock is busy and the store is not broken. */
    private void decideOverdue() {
        if (!unheld.isEmpty()) {
            unheld.get(0).renewUnlessRenewing();
        } else if (!held.isEmpty()) {
            String holder = held.first().holderThread();
            waiters.failOverdue(now, 0, waiter -> waiter.busy(context.identity().owner(holder)));
        }
    }

    // These methods are called by waiters, and each is one step.

    /** Returns false if this queue has just retired, so that the waiter needs a new one. */
    boolean join(Waiter waiter) {
        step(() -> {
            if (retired) {
                return;
            }
            boolean hasty = !waiters.isEmpty() || now.since(lastAdmissionInOrder) <= policy.rushGapNanos();
            rush = hasty ? Math.min(rush + 1, RUSH_TO_SHARE) : 0;
            waiter.queue = this;
            waiters.add(waiter);
            running = waiter.blocking ? waiter : null;
            policy.arrived(spec, now);
            if (context.lifecycle().isClosed()) {
                waiters.fail(waiter, Lifecycle::closedError);
            } else if (waiters.size() > MAX_WAITERS) {
                waiters.fail(
                        waiter,
                        () -> new LimitExceededException(
                                "waiters per name",
                                MAX_WAITERS + " calls wait for the " + spec + ". Use shorter waits."));
            } else if (waiter.deadline.waitLeft(now) <= 0) {
                waiters.markOverdue(waiter);
            } else if (storePaused && !unheld.isEmpty()) {
                unheld.get(0).renewUnlessRenewing(); // The answer tells whether the pause outlasts this wait.
            }
        });
        return waiter.queue != null;
    }

    void acceptInvitation(Waiter waiter) {
        step(() -> {
            waiter.invited = false;
            running = waiter;
        });
    }

    void timeUp(Waiter waiter) {
        step(() -> waiters.markOverdue(waiter));
    }

    void giveUp(Waiter waiter) {
        step(() -> {
            boolean overloaded = !unheld.isEmpty() && unheld.get(0).isDelayedByOtherClaims();
            waiters.fail(
                    waiter,
                    () -> overloaded
                            ? ClaimSender.overloaded()
                            : waiter.unavailable(context.calls().silence()));
        });
    }

    void fail(Waiter waiter, Supplier<? extends RuntimeException> error) {
        step(() -> waiters.fail(waiter, error));
    }

    CompletableFuture<?> cancel(Waiter waiter) {
        return step(() -> {
            waiters.fail(waiter, CancellationException::new);
            if (waiters.isEmpty()) {
                stepResult = lastRelease;
            }
            HoldState hold = waiter.hold;
            if (hold != null) {
                hold.leave("cancelled");
            }
        });
    }

    // These methods are called by claims, inside a step.

    WaiterList waiters() {
        return waiters;
    }

    boolean isServedBy(ClaimState claim) {
        return unheld.isEmpty() ? !held.isEmpty() && held.first() == claim : unheld.get(0) == claim;
    }

    /** The store says that others are ahead of this claim. Older claims may still serve the first few waiters. */
    void busy(ClaimState claim, Moment asked, @Nullable String holderLabel) {
        storePaused = false;
        waiters.failOverdue(
                asked,
                Math.max(0, unheld.indexOf(claim)),
                waiter -> waiter.busy(
                        holderLabel == null ? null : Label.read(holderLabel).owner()));
    }

    void unavailable(Moment asked, StoreException cause) {
        waiters.failOverdue(asked, 0, waiter -> waiter.unavailable(cause));
    }

    /** Fails the calls that cannot succeed, because their wait ends before the store's pause does. */
    void paused(Moment asked, Answer.Paused pause) {
        storePaused = true;
        long remaining = pause.remaining().toNanos() - now.since(asked);
        Function<Waiter, RuntimeException> error = waiter -> waiter.paused(pause);
        waiters.failIf(waiter -> remaining > 0 && waiter.deadline.waitLeft(now) < remaining, error);
        waiters.failOverdue(asked, 0, error);
    }

    /** The store has no room for another claim. The waiters that earlier claims will serve keep their places. */
    void refused(LimitExceededException refusal) {
        waiters.failAllButFirst(unheld.size(), () -> refusal);
    }

    void failAll(Supplier<? extends RuntimeException> error) {
        waiters.failAllButFirst(0, error);
    }

    /** The last holder has left a claim that is still good. Returns false if the claim serves this queue no longer. */
    boolean takeBack(ClaimState claim) {
        if (!held.contains(claim)) {
            return false;
        }
        unheld.add(0, claim);
        held.remove(claim);
        boolean expectedBack = claim.turn.othersMayWait() && spec.passesClaim() && policy.released(spec, now);
        boolean mustAsk = expectedBack && !claim.turn.othersWait() && waiters.isEmpty();
        keepSpareClaims(mustAsk || (expectedBack && claim.turn.othersWait()));
        if (mustAsk) {
            stepResult = recount(claim);
        }
        return true;
    }

    /** Asks the store who waits. Unless it soon says that someone does, the claim is released as usual. */
    private CompletableFuture<?> recount(ClaimState claim) {
        CompletableFuture<Void> decided = new CompletableFuture<>();
        Futures.runWhenDone(
                context.scheduler(),
                Runnable::run,
                claim.renew(),
                policy.handOverNanos(),
                () -> decided.complete(null));
        return decided.thenCompose(done -> step(() -> {
            keepSpareClaims(claim.turn.othersWait());
            stepResult = lastRelease;
        }));
    }

    private void keepSpareClaims(boolean keep) {
        keepSpareClaimsUntil = now.nanos() + (keep ? policy.handOverNanos() : 0);
    }

    /** The claim no longer serves the waiters, who get a new one. */
    void detach(ClaimState claim) {
        held.remove(claim);
        unheld.remove(claim);
    }

    /** Delays the next claim. */
    void backOff(long nanos) {
        if (nanos > 0 && !waiters.isEmpty()) {
            context.scheduler().schedule(nanos, advanceNow);
            noClaimBefore = now.nanos() + nanos;
        }
    }

    /** Notes a release. The caller of this step waits for it, unless the lock stays in demand here. */
    void releasing(CompletableFuture<?> release) {
        lastRelease = release;
        if (waiters.isEmpty()) {
            stepResult = release;
        }
    }

    /** Notes a change in the store that the caller of this step should wait for. */
    void completeWith(CompletableFuture<?> change) {
        stepResult = change;
    }
}
