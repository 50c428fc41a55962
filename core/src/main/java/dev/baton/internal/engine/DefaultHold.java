package dev.baton.internal.engine;

import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.internal.claims.CallSite;
import dev.baton.internal.claims.HoldState;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.Futures;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What a user gets as a {@link Hold}: one entry into the hold of each name that the call asked for. */
final class DefaultHold implements Hold {
    private final LockRuntime runtime;
    private final List<ReentrantHold> holds;
    private final boolean framework;

    /** It is also the key of this handle's loss callbacks, which must not keep the handle itself reachable. */
    private final AtomicBoolean closed = new AtomicBoolean();

    private volatile boolean hasCallbacks;
    private volatile boolean lostBeforeClose;

    DefaultHold(LockRuntime runtime, List<ReentrantHold> holds, boolean framework) {
        this.runtime = runtime;
        this.holds = holds;
        this.framework = framework;
    }

    /** Returns a further entry for a framework, which {@code unlock()} cannot undo. */
    static DefaultHold keep(LockRuntime runtime, ReentrantHold hold) {
        DefaultHold handle = new DefaultHold(runtime, hold.asList, true);
        hold.enterForFramework();
        return handle;
    }

    /** Returns what an asynchronous call inside these handles may re-enter. A write hold wins over a read hold. */
    static Map<String, ReentrantHold> reentrantByName(LockRuntime runtime, List<Hold> handles) {
        if (handles.isEmpty()) {
            return Map.of();
        }
        Map<String, ReentrantHold> found = new HashMap<>();
        for (Hold candidate : handles) {
            if (candidate instanceof DefaultHold handle
                    && handle.runtime.queues() == runtime.queues()
                    && !handle.closed.get()) {
                handle.holds.stream()
                        .filter(hold -> hold.owner == null && hold.state.spec().threadOwned())
                        .forEach(hold -> found.merge(
                                hold.state.spec().name(),
                                hold,
                                (a, b) -> a.state.spec().exclusive() ? a : b));
            }
        }
        return found;
    }

    void warnIfDropped(CallSite origin) {
        holds.get(0).state.warnIfDropped(this, origin);
    }

    @Override
    public long token() {
        return holds.size() == 1 ? holds.get(0).state.token() : Hold.super.token();
    }

    @Override
    public Map<String, Long> tokens() {
        Map<String, Long> tokens = new LinkedHashMap<>();
        holds.forEach(hold -> tokens.put(hold.state.spec().name(), hold.state.token()));
        return Collections.unmodifiableMap(tokens);
    }

    @Override
    public boolean isExclusive() {
        return holds.get(0).state.spec().exclusive();
    }

    @Override
    public Duration validFor() {
        long least = Long.MAX_VALUE;
        for (ReentrantHold hold : holds) {
            least = Math.min(least, hold.state.validNanos());
        }
        return closed.get() ? Duration.ZERO : Duration.ofNanos(least);
    }

    @Override
    public void onLost(Runnable callback) {
        Objects.requireNonNull(callback, "callback");
        hasCallbacks = true;
        if (closed.get() && !lostBeforeClose) {
            return;
        }
        AtomicBoolean called = new AtomicBoolean();
        Runnable once = () -> {
            if (called.compareAndSet(false, true)) {
                callback.run();
            }
        };
        holds.forEach(hold -> hold.state.addLossCallback(closed, once));
    }

    @Override
    public void close() {
        if (!markClosed()) {
            return;
        }
        try {
            exitAndWait(runtime, holds, framework);
        } catch (LockLostException lost) {
            lostBeforeClose = true;
            throw lost;
        }
        removeCallbacks();
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        try {
            if (!markClosed()) {
                return CompletableFuture.completedFuture(null);
            }
        } catch (IllegalMonitorStateException wrongThread) {
            return CompletableFuture.failedFuture(wrongThread);
        }
        CompletableFuture<?> free = exit(holds, framework, false);
        LockLostException lost = firstLoss(holds);
        lostBeforeClose = lost != null;
        removeCallbacks();
        if (free.isDone()) {
            return lost == null ? CompletableFuture.completedFuture(null) : CompletableFuture.failedFuture(lost);
        }
        CompletableFuture<Void> result = new CompletableFuture<>();
        ClientContext context = runtime.context();
        Futures.runWhenDone(
                context.scheduler(), context.scheduler()::execute, free, context.requestTimeoutNanos(), () -> {
                    runtime.queues().releaseReturned(holds.get(0).state.spec());
                    if (lost == null) {
                        result.complete(null);
                    } else {
                        result.completeExceptionally(lost);
                    }
                });
        return result;
    }

    /** Returns false if the handle was closed before. */
    private boolean markClosed() {
        ThreadHolds thread = holds.get(0).owner;
        if (thread != null && !closed.get() && !thread.owner.thread.equals(Thread.currentThread())) {
            throw new IllegalMonitorStateException("The " + holds.get(0).state.spec() + " belongs to another thread");
        }
        return closed.compareAndSet(false, true);
    }

    private void removeCallbacks() {
        if (hasCallbacks) {
            holds.forEach(hold -> hold.state.removeLossCallbacks(closed));
        }
    }

    /**
     * Undoes one entry into each hold, and waits for the store for at most one request timeout.
     *
     * @throws LockLostException after all that, if any of the holds was lost
     */
    static void exitAndWait(LockRuntime runtime, List<ReentrantHold> holds, boolean framework) {
        CompletableFuture<?> free = exit(holds, framework, true);
        if (!free.isDone()) {
            runtime.releaseSpin().until(free::isDone);
            Futures.awaitUninterruptibly(free, runtime.context().requestTimeoutNanos());
            runtime.queues().releaseReturned(holds.get(0).state.spec());
        }
        LockLostException lost = firstLoss(holds);
        if (lost != null) {
            throw lost;
        }
    }

    private static CompletableFuture<?> exit(List<ReentrantHold> holds, boolean framework, boolean mayBlock) {
        CompletableFuture<?> free = Futures.DONE;
        for (int i = holds.size() - 1; i >= 0; i--) {
            free = Futures.both(free, holds.get(i).exit(framework, mayBlock));
        }
        return free;
    }

    private static @Nullable LockLostException firstLoss(List<ReentrantHold> holds) {
        for (ReentrantHold hold : holds) {
            if (hold.state.lossReason() != null) {
                return hold.state.lostError("");
            }
        }
        return null;
    }

    @Override
    public String toString() {
        HoldState first = holds.get(0).state;
        return "Hold of the " + first.spec() + " with token " + first.token()
                + (holds.size() > 1 ? ", and of " + (holds.size() - 1) + " more" : "");
    }
}
