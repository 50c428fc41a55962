package dev.baton.internal.engine;

import dev.baton.Hold;
import dev.baton.internal.claims.CallSite;
import dev.baton.internal.claims.HoldState;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.claims.Waiter;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.LowMemory;
import dev.baton.internal.runtime.Moment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A call that does not block. Its holds belong to no thread. After the start, its steps run one after the other on worker
 * threads, so a user's continuation never runs on a timer or I/O thread.
 */
final class AsyncAcquisition extends Acquisition {
    /** Completing this in any other way withdraws the call. */
    final CompletableFuture<Hold> result = new CompletableFuture<>();

    private final String threadName;
    private final Map<String, ReentrantHold> outer;

    /** Baton's own calls skip the acquire hook, and do not depend on the user's executor. */
    private final boolean forUser;

    private final Runnable proceed = this::proceed;

    /** Counts the waiters of the batch that have no outcome yet, plus one until the batch is fully submitted. */
    private final AtomicInteger unfinished = new AtomicInteger();

    private volatile List<Waiter> waiting = List.of();
    private volatile @Nullable Future<?> timer;
    private @Nullable CallSite origin;

    AsyncAcquisition(
            LockRuntime runtime,
            List<LockSpec> specs,
            Duration wait,
            @Nullable Duration maxHold,
            String threadName,
            List<Hold> outer,
            boolean forUser) {
        super(runtime, specs, wait, maxHold, false);
        this.threadName = threadName;
        this.outer = DefaultHold.reentrantByName(runtime, outer);
        this.forUser = forUser;
    }

    /**
     * Starts the call.
     *
     * @param callSite is logged if the hold is dropped without being closed. Null means that no user has to close it
     */
    CompletableFuture<Hold> start(@Nullable CallSite callSite) {
        origin = callSite;
        result.whenComplete((hold, error) -> withdraw());
        try {
            begin();
            submitOrProceed();
        } catch (Throwable failure) {
            fail(failure);
        }
        return result;
    }

    private void submitOrProceed() {
        if (isComplete()) {
            dispatch(proceed);
            return;
        }
        List<Waiter> waiters = List.copyOf(nextBatch());
        unfinished.set(waiters.size() + 1);
        submit();
        waiting = waiters;
        if (result.isDone()) {
            withdraw();
        }
        Deadline limits = waiters.get(0).deadline();
        if (!limits.isEndless() && unfinished.get() > 1) {
            startTimer(waiters, limits);
        }
        waiterFinished();
    }

    private void startTimer(List<Waiter> waiters, Deadline limits) {
        Moment now = context.now();
        if (limits.waitLeft(now) > 0) {
            timer = context.scheduler().schedule(limits.waitLeft(now), () -> startTimer(waiters, limits));
        } else {
            timer = context.scheduler().schedule(limits.lastChanceLeft(now), () -> waiters.forEach(Waiter::giveUp));
            waiters.forEach(Waiter::timeUp);
        }
    }

    private void withdraw() {
        waiting.forEach(waiter -> waiter.fail(CancellationException::new));
    }

    private void waiterFinished() {
        if (unfinished.decrementAndGet() == 0) {
            dispatch(proceed);
        }
    }

    private void dispatch(Runnable step) {
        if (forUser) {
            context.scheduler().execute(step);
        } else {
            context.scheduler().alert(step);
        }
    }

    private void proceed() {
        try {
            waiting = List.of();
            Future<?> running = timer;
            if (running != null) {
                running.cancel(false);
            }
            if (result.isDone()) {
                rollBack();
                return;
            }
            collect();
            if (isComplete()) {
                deliver(finish());
            } else {
                submitOrProceed();
            }
        } catch (Throwable failure) {
            fail(failure);
        }
    }

    private void deliver(DefaultHold handle) {
        if (origin != null && !started.isEmpty()) {
            handle.warnIfDropped(origin);
        }
        if (!result.complete(handle)) {
            rollBack();
        }
    }

    /** The caller hears of a failure only when what the call took is free again, unless the store is slow to say so. */
    private void fail(Throwable failure) {
        if (result.isDone() && !result.isCompletedExceptionally() && isComplete()) {
            return; // The heap ran out while the hold was delivered. The user has it, so it must stay.
        }
        CompletableFuture<?> givenBack = rollBack();
        LowMemory.retry(() -> report(failure, givenBack));
    }

    private void report(Throwable failure, CompletableFuture<?> givenBack) {
        long grace = deadline.graceAfter(failure, context.now());
        if (givenBack.isDone() || grace <= 0) {
            result.completeExceptionally(failure);
        } else {
            Futures.runWhenDone(
                    context.scheduler(), this::dispatch, givenBack, grace, () -> result.completeExceptionally(failure));
        }
    }

    @Override
    @Nullable
    ReentrantHold reenter(LockSpec spec) {
        ReentrantHold hold = spec.threadOwned() ? outer.get(spec.name()) : null;
        if (hold == null) {
            return null;
        }
        if (!hold.isValid() && hold.state.lossReason() != null) {
            throw hold.state.lostError("");
        }
        if (spec.exclusive() && !hold.state.spec().exclusive()) {
            throw new IllegalStateException("This call runs inside a read hold of the " + spec
                    + ", so it would wait for itself to write. Take the write lock outside the read lock.");
        }
        return hold.enter() ? hold : null;
    }

    @Override
    void checkWithHook(LockSpec spec) {
        if (forUser) {
            context.settings().hook().beforeAcquireAsync(spec.name());
        }
    }

    @Override
    Waiter newWaiter(LockSpec spec, Deadline limits) {
        return new Waiter(spec, limits, context.now(), threadName, null, false, this::waiterFinished);
    }

    @Override
    ReentrantHold adopt(HoldState granted) {
        return new ReentrantHold(granted, null);
    }
}
