package dev.baton.internal.engine;

import dev.baton.Owner;
import dev.baton.StoreException;
import dev.baton.internal.codec.Label;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Lifecycle;
import dev.baton.internal.runtime.Moment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Local requests in order of arrival, served by one claim at a time. All who want the ordinary lock of a name share a
 * line; any other request has one to itself.
 *
 * <p>A line, its {@link ClaimState}s and their {@link HoldState}s change only inside {@link #step}, which ends by restoring
 * the one invariant: a line with waiters has a claim in the store or is about to make one, and a line without has none
 * that nobody holds. Whatever reaches outside (the store, a waiting thread, a listener) is put off with {@link #after}.
 */
final class LocalQueue {
    final LockEngine engine;

    private final Object key;
    private final ReentrantLock mutex = new ReentrantLock();
    private final Set<Waiter> waiters = new LinkedHashSet<>(2);
    /** Waiters whose wait is over, and who stay only until it is known whether the lock is busy. */
    private final Set<Waiter> overdue = new LinkedHashSet<>(2);

    private @Nullable ClaimState serving;
    private @Nullable Object backOff;
    private boolean retired;
    private Moment now;
    private @Nullable List<Runnable> effects;
    private CompletableFuture<?> settling = Futures.DONE;
    private volatile CompletableFuture<?> lastRelease = Futures.DONE;

    LocalQueue(LockEngine engine, Object key) {
        this.engine = engine;
        this.key = key;
        this.now = engine.scheduler.now();
    }

    /**
     * Makes a change under the mutex, and then runs its effects outside it.
     *
     * @return a future that completes once other processes can have what this step gave up
     */
    CompletableFuture<?> step(Runnable change) {
        List<Runnable> due;
        CompletableFuture<?> settled;
        mutex.lock();
        try {
            now = engine.scheduler.now();
            if (serving != null) {
                serving.checkValidity();
            }
            change.run();
            advance();
        } finally {
            due = effects;
            effects = null;
            settled = settling;
            settling = Futures.DONE;
            mutex.unlock();
        }
        if (due != null) {
            due.forEach(Runnable::run);
        }
        return settled;
    }

    /** Returns the time of the current step. */
    Moment now() {
        return now;
    }

    void after(Runnable effect) {
        if (effects == null) {
            effects = new ArrayList<>(4);
        }
        effects.add(effect);
    }

    private void advance() {
        if (serving != null && serving.isSpent(waiters.isEmpty())) {
            serving.end();
        }
        if (serving != null) {
            if (serving.canAdmit()) {
                admit(serving);
            }
            HoldState holder = serving.holder();
            if (holder != null) {
                failOverdue(now, request -> request.busy(engine.identity.owner(holder.threadName)));
            } else if (!overdue.isEmpty()) {
                serving.askUnlessAsking();
            }
        } else if (waiters.isEmpty()) {
            retire();
        } else if (backOff == null || !overdue.isEmpty()) {
            backOff = null;
            serving = new ClaimState(this, waiters.iterator().next());
            serving.send(overdue.size() < waiters.size());
        }
    }

    private void retire() {
        if (!retired) {
            retired = true;
            lastRelease = settling;
            engine.retire(key, this);
        }
    }

    private void admit(ClaimState lease) {
        Waiter next = waiters.iterator().next();
        HoldState tenure = lease.admit(next);
        next.granted = tenure;
        finish(next, () -> tenure);
    }

    /** Returns false if this line has just retired, so that the request needs a new one. */
    boolean join(Waiter request) {
        boolean[] joined = {false};
        step(() -> {
            joined[0] = !retired;
            if (retired) {
                return;
            }
            waiters.add(request);
            if (engine.isClosed()) {
                fail(request, Lifecycle::closedError);
            } else if (request.deadline.waitLeft(now) <= 0) {
                overdue.add(request);
            }
        });
        return joined[0];
    }

    /** The request's wait is over. It is not failed yet, because only an answer can tell busy from broken. */
    void timeUp(Waiter request) {
        step(() -> {
            if (waiters.contains(request)) {
                overdue.add(request);
            }
        });
    }

    /** The store has not answered within the request's last chance. */
    void giveUp(Waiter request) {
        withdraw(request, () -> request.unavailable(engine.calls.silence()));
    }

    /** Fails the request, unless it has an outcome already. Either way that outcome is complete, or about to be. */
    void withdraw(Waiter request, Supplier<? extends RuntimeException> error) {
        step(() -> {
            if (waiters.contains(request)) {
                fail(request, error);
            }
        });
    }

    /** The caller has gone. If the grant came first, it is given back. */
    void cancel(Waiter request) {
        step(() -> {
            if (waiters.contains(request)) {
                fail(request, CancellationException::new);
            } else if (request.granted != null) {
                request.granted.discard();
            }
        });
    }

    void busy(Moment asked, @Nullable String holderLabel) {
        failOverdue(asked, request -> {
            Owner holder = holderLabel == null ? null : Label.read(holderLabel).owner();
            return request.busy(holder);
        });
    }

    void unavailable(Moment asked, StoreException cause) {
        failOverdue(asked, request -> request.unavailable(cause));
    }

    /** What the store said to a question from before a call began does not decide that call. */
    private void failOverdue(Moment asked, Function<Waiter, RuntimeException> error) {
        if (overdue.isEmpty()) {
            return;
        }
        List<Waiter> decided = overdue.stream()
                .filter(request -> asked.since(request.start) >= 0)
                .toList();
        decided.forEach(request -> fail(request, () -> error.apply(request)));
    }

    void failAll(Supplier<? extends RuntimeException> error) {
        List.copyOf(waiters).forEach(request -> fail(request, error));
    }

    private void fail(Waiter request, Supplier<? extends RuntimeException> error) {
        finish(request, () -> {
            throw error.get();
        });
    }

    private void finish(Waiter request, Supplier<HoldState> outcome) {
        waiters.remove(request);
        overdue.remove(request);
        after(() -> request.outcome.complete(outcome));
    }

    /** The lease no longer serves the waiters, who will get a fresh claim. */
    void detach(ClaimState lease) {
        if (serving == lease) {
            serving = null;
        }
    }

    /** Puts the next claim off. */
    void backOff(long nanos) {
        if (nanos > 0 && !waiters.isEmpty()) {
            Object pause = new Object();
            backOff = pause;
            after(() ->
                    engine.scheduler.schedule(nanos, () -> step(() -> backOff = backOff == pause ? null : backOff)));
        }
    }

    Collection<Waiter> waitersBehind(ClaimState lease) {
        return serving == lease ? waiters : Set.of();
    }

    boolean isEmpty() {
        return waiters.isEmpty();
    }

    /** Notes a change in the store that the caller of this step should wait for. */
    void settlesWith(CompletableFuture<?> change) {
        settling = change;
    }

    /** Returns a future that completes when the last claim of this line, if it has retired, is out of the store. */
    CompletableFuture<?> lastRelease() {
        return lastRelease;
    }
}
