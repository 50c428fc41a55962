package dev.baton.internal.engine;

import dev.baton.LockTimeoutException;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One blocking call that takes one or more names, in the order given, all or none. */
final class BlockingAcquisition {
    private final LockEngine engine;
    private final Deadline deadline;
    private final ThreadHolds holds;

    BlockingAcquisition(LockEngine engine, Deadline deadline) {
        this.engine = engine;
        this.deadline = deadline;
        this.holds = ThreadHolds.ofCurrentThread(engine);
    }

    List<HoldState> take(List<LockSpec> wants, @Nullable Duration maxHold) throws InterruptedException {
        if (deadline.interruptible() && Thread.interrupted()) {
            throw new InterruptedException();
        }
        List<HoldState> taken = new ArrayList<>(wants.size());
        try {
            while (!takeAll(wants, taken)) {
                DefaultHold.exitQuietly(taken);
                taken.clear();
            }
            for (HoldState tenure : taken) {
                if (tenure.entries() == 1) {
                    begin(tenure, maxHold);
                }
            }
            return taken;
        } catch (Throwable failure) {
            Futures.awaitUninterruptibly(
                    DefaultHold.exitQuietly(taken), deadline.graceAfter(failure, engine.scheduler.now()));
            throw failure;
        }
    }

    /** Returns false if an earlier name was lost during the wait for a later one. */
    private boolean takeAll(List<LockSpec> wants, List<HoldState> taken) throws InterruptedException {
        for (LockSpec want : wants) {
            taken.add(want.threadOwned() ? enter(want) : await(want, null));
        }
        return taken.size() == 1 || taken.stream().allMatch(tenure -> tenure.validNanos() > 0);
    }

    private void begin(HoldState tenure, @Nullable Duration maxHold) {
        if (maxHold != null) {
            tenure.limitTo(maxHold);
        }
        engine.settings.hook().afterAcquire(() -> DefaultHold.keep(tenure));
    }

    private HoldState enter(LockSpec want) throws InterruptedException {
        HoldState same = holds.find(want.name(), want.exclusive());
        if (same != null) {
            same.requireValid();
            return same.reenter();
        }
        HoldState other = holds.find(want.name(), !want.exclusive());
        if (other == null) {
            return holds.add(await(want, holds));
        }
        if (want.exclusive()) {
            throw new IllegalStateException("This thread holds the " + want
                    + " for reading, and would wait for itself to write: release the read lock first");
        }
        return holds.add(other.joinAsReader(want));
    }

    private HoldState await(LockSpec want, @Nullable ThreadHolds owner) throws InterruptedException {
        engine.settings.hook().beforeAcquire(want.name());
        Waiter request = new Waiter(engine, want, deadline, ClientIdentity.nameOf(holds.thread), owner);
        LocalQueue line = engine.submit(request);
        try {
            if (!request.outcome.isDone()) {
                awaitOutcome(request, line);
            }
            return request.conclude();
        } catch (InterruptedException interrupted) {
            line.cancel(request);
            throw interrupted;
        } catch (LockTimeoutException busy) {
            Futures.awaitUninterruptibly(line.lastRelease(), deadline.graceAfter(busy, engine.scheduler.now()));
            throw busy;
        } finally {
            engine.deadlocks.clear(holds);
        }
    }

    private void awaitOutcome(Waiter request, LocalQueue line) throws InterruptedException {
        engine.forGrants.briefly(request.outcome);
        boolean mayDeadlock = request.owner != null && !holds.isEmpty();
        if (mayDeadlock
                && waitLeft() > DeadlockDetector.PATIENCE
                && !deadline.await(request.outcome, DeadlockDetector.PATIENCE)) {
            engine.deadlocks.suspect(holds, request, line);
        }
        if (deadline.await(request.outcome, waitLeft())) {
            return;
        }
        line.timeUp(request);
        if (!deadline.await(request.outcome, deadline.lastChanceLeft(engine.scheduler.now()))) {
            line.giveUp(request);
        }
    }

    private long waitLeft() {
        return deadline.waitLeft(engine.scheduler.now());
    }
}
