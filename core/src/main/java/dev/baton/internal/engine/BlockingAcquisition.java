package dev.baton.internal.engine;

import dev.baton.Hold;
import dev.baton.LockTimeoutException;
import dev.baton.internal.claims.CallSite;
import dev.baton.internal.claims.HoldOwner;
import dev.baton.internal.claims.HoldState;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.claims.Waiter;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Futures;
import dev.baton.spi.AcquireHook;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A call whose thread waits. Its holds belong to that thread and are reentrant, except for permits. */
final class BlockingAcquisition extends Acquisition {
    /** A reader has asked for the write lock. The calls that start with "try" answer this with false or empty. */
    private static final class UpgradeRefusedException extends IllegalStateException {
        private static final long serialVersionUID = 1L;

        UpgradeRefusedException(LockSpec spec) {
            super("This thread holds the " + spec
                    + " for reading, so it would wait for itself to write. Release the read lock first.");
        }
    }

    private final ThreadHolds threadHolds;
    private boolean interrupted;

    BlockingAcquisition(
            LockRuntime runtime,
            List<LockSpec> specs,
            Duration wait,
            @Nullable Duration maxHold,
            boolean interruptible) {
        super(runtime, specs, wait, maxHold, interruptible);
        this.threadHolds = ThreadHolds.ofCurrentThread(runtime.threadHolds());
    }

    /** Returns null if the lock is busy. */
    @Nullable
    Hold tryAcquire(boolean returnedToUser) throws InterruptedException {
        try {
            return acquire(returnedToUser);
        } catch (LockTimeoutException | UpgradeRefusedException busy) {
            return null;
        }
    }

    Hold acquire(boolean returnedToUser) throws InterruptedException {
        if (deadline.interruptible() && Thread.interrupted()) {
            throw new InterruptedException();
        }
        try {
            begin();
            while (!isComplete()) {
                List<Waiter> waiters = nextBatch();
                submit();
                for (Waiter waiter : waiters) {
                    await(waiter);
                }
                collect();
            }
            DefaultHold handle = finish();
            started.forEach(hold -> showToHook(hold, returnedToUser));
            if (!specs.get(0).threadOwned()) {
                handle.warnIfDropped(CallSite.ofCaller());
            }
            return handle;
        } catch (Throwable failure) {
            Futures.awaitUninterruptibly(rollBack(), deadline.graceAfter(failure, context.now()));
            throw failure;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void showToHook(ReentrantHold hold, boolean returnedToUser) {
        AcquireHook hook = context.settings().hook();
        hook.afterAcquire(() -> DefaultHold.keep(runtime, hold));
        hold.whenUserIsDone(hook.onHold(new DefaultHold(runtime, hold.asList, false), returnedToUser));
    }

    @Override
    @Nullable
    ReentrantHold reenter(LockSpec spec) {
        if (!spec.threadOwned()) {
            return null;
        }
        ReentrantHold same = threadHolds.findValid(spec.name(), spec.exclusive(), specs);
        if (same != null && same.enter()) {
            return same;
        }
        ReentrantHold otherMode = threadHolds.findValid(spec.name(), !spec.exclusive(), specs);
        if (otherMode == null) {
            return null;
        }
        if (spec.exclusive()) {
            throw new UpgradeRefusedException(spec);
        }
        ReentrantHold reader = adopt(otherMode.state.addReader(spec));
        started.add(reader);
        return reader;
    }

    @Override
    void checkWithHook(LockSpec spec) {
        context.settings().hook().beforeAcquire(spec.name());
    }

    @Override
    Waiter newWaiter(LockSpec spec, Deadline limits) {
        Thread thread = threadHolds.owner.thread;
        HoldOwner owner = spec.threadOwned() ? threadHolds.owner : null;
        return new Waiter(spec, limits, context.now(), ClientIdentity.nameOf(thread), owner, true, () -> wake(thread));
    }

    private static void wake(Thread thread) {
        if (!thread.equals(Thread.currentThread())) {
            LockSupport.unpark(thread);
        }
    }

    @Override
    ReentrantHold adopt(HoldState granted) {
        return granted.spec().threadOwned() ? threadHolds.add(granted) : new ReentrantHold(granted, null);
    }

    private void await(Waiter waiter) throws InterruptedException {
        if (waiter.isDone()) {
            return;
        }
        runtime.grantSpin().until(waiter::isDoneOrInvited);
        Deadline limits = waiter.deadline();
        try {
            if (waiter.spec().threadOwned()
                    && !threadHolds.isEmpty()
                    && limits.waitLeft(context.now()) > DeadlockDetector.LONG_WAIT
                    && !park(waiter, DeadlockDetector.LONG_WAIT)) {
                runtime.deadlocks().watch(threadHolds, waiter);
            }
            if (!park(waiter, limits.waitLeft(context.now()))) {
                waiter.timeUp();
                if (!park(waiter, limits.lastChanceLeft(context.now()))) {
                    waiter.giveUp();
                }
            }
        } finally {
            runtime.deadlocks().stopWatching(threadHolds);
        }
    }

    /** Returns whether the waiter got its outcome within this time. An interrupt wins over a grant that came after it. */
    private boolean park(Waiter waiter, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        while (true) {
            if (Thread.interrupted()) {
                if (deadline.interruptible()) {
                    throw new InterruptedException();
                }
                interrupted = true;
            }
            waiter.acceptInvitation();
            long left = nanos - (System.nanoTime() - start);
            if (waiter.isDone() || left <= 0) {
                return waiter.isDone();
            }
            LockSupport.parkNanos(waiter.spec(), left);
        }
    }
}
