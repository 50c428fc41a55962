package dev.baton.internal.engine;

import dev.baton.LockKind;
import dev.baton.LockTimeoutException;
import dev.baton.internal.claims.ClaimSender;
import dev.baton.internal.claims.HoldState;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.claims.Waiter;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.JfrEvents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call that takes one or more names, all or none. It never blocks. A subclass calls {@link #begin}, repeats {@link
 * #submit}, a wait and {@link #collect} until the call is complete, and then calls {@link #finish} or {@link #rollBack}.
 *
 * <p>A call waits for a name only while it holds no later name, so two multi-locks cannot deadlock each other. To save
 * round trips, it first tries many names at once without waiting. If one of them is busy, it gives back the names after
 * that one and waits for it alone.
 */
abstract class Acquisition {
    private static final int MAX_BATCH = ClaimSender.MAX_IN_FLIGHT;

    final LockRuntime runtime;
    final ClientContext context;
    final List<LockSpec> specs;
    final Deadline deadline;
    private final @Nullable Duration maxHold;

    /** What the call has so far, at the index of each spec. */
    private final @Nullable ReentrantHold[] holds;

    /** The holds that this call has started, as opposed to those that it has re-entered. */
    final List<ReentrantHold> started;

    private final List<Waiter> batch = new ArrayList<>(1);
    private int next;
    private int batchSize;
    private boolean contended;
    private CompletableFuture<?> givenBack = Futures.DONE;
    private final JfrEvents.@Nullable Wait jfrEvent = JfrEvents.beginWait();

    Acquisition(
            LockRuntime runtime,
            List<LockSpec> specs,
            Duration wait,
            @Nullable Duration maxHold,
            boolean interruptible) {
        this.runtime = runtime;
        this.context = runtime.context();
        this.specs = specs;
        this.deadline = Deadline.of(context.now(), context.settings(), wait, interruptible);
        this.maxHold = maxHold;
        this.holds = new ReentrantHold[specs.size()];
        this.started = new ArrayList<>(specs.size());
    }

    /** Returns a hold that the caller has already, with one more entry, or null. */
    abstract @Nullable ReentrantHold reenter(LockSpec spec);

    /** Lets the acquire hook refuse a name that has to be asked for. */
    abstract void checkWithHook(LockSpec spec);

    abstract Waiter newWaiter(LockSpec spec, Deadline limits);

    /** Wraps a hold that has just been granted. */
    abstract ReentrantHold adopt(HoldState granted);

    final void begin() {
        for (int i = 0; i < holds.length; i++) {
            holds[i] = reenter(specs.get(i));
            if (holds[i] == null) {
                checkWithHook(specs.get(i));
            }
        }
        next = 0;
        skipHeldNames();
        // Two calls that may not wait could each get half of the names and both fail. The first name picks a winner.
        batchSize = deadline.waitNanos() == 0 ? 1 : MAX_BATCH;
    }

    final boolean isComplete() {
        return next == holds.length;
    }

    private void skipHeldNames() {
        while (next < holds.length && holds[next] != null) {
            next++;
        }
    }

    /** Returns the waiters for the next names, which share one deadline. They are in no queue before {@link #submit}. */
    final List<Waiter> nextBatch() {
        int end = next + 1;
        while (end < holds.length && end - next < batchSize && holds[end] == null) {
            end++;
        }
        Deadline limits = end == next + 1 && (next < MAX_BATCH || waitLeft() > 0)
                ? deadline
                : deadline.withoutWait(context.now(), next / MAX_BATCH);
        for (int i = next; i < end; i++) {
            batch.add(newWaiter(specs.get(i), limits));
        }
        return batch;
    }

    final void submit() {
        batch.forEach(runtime.queues()::submit);
    }

    /** Takes the results of a batch whose waiters are all done. It throws if the call has failed. */
    final void collect() {
        for (int i = 0; i < batch.size(); i++) {
            HoldState granted = batch.get(i).hold();
            if (granted == null) {
                retryAloneOrThrow(i);
                return;
            }
            ReentrantHold hold = adopt(granted);
            holds[next++] = hold;
            started.add(hold);
        }
        batch.clear();
        batchSize = contended ? Math.min(2 * batchSize, MAX_BATCH) : MAX_BATCH;
        skipHeldNames();
        if (isComplete() && holds.length > 1 && !allHolds().stream().allMatch(ReentrantHold::isValid)) {
            rollBack(); // An earlier name was lost during the wait for a later one.
            begin();
        }
    }

    private void retryAloneOrThrow(int index) {
        Waiter failed = batch.get(index);
        batch.subList(0, index).clear();
        cancelBatch();
        if (failed.deadline().equals(deadline) || waitLeft() <= 0) {
            RuntimeException error = failed.error();
            LockSpec spec = failed.spec();
            JfrEvents.end(jfrEvent, spec.name(), spec.kind(), error.getClass().getSimpleName());
            // Jobs poll their lock, so their timeouts are not reported.
            if (error instanceof LockTimeoutException && spec.kind() != LockKind.JOB) {
                context.events().timedOut(spec.name(), spec.kind(), waited());
            }
            throw error;
        }
        batchSize = 1;
        contended = true;
    }

    private void cancelBatch() {
        for (int i = batch.size() - 1; i >= 0; i--) {
            givenBack = Futures.both(givenBack, batch.get(i).cancel());
        }
        batch.clear();
    }

    /** Reports the new holds to the listeners, and returns the handle for the caller. */
    final DefaultHold finish() {
        for (ReentrantHold hold : started) {
            if (maxHold != null) {
                hold.state.limitTo(maxHold);
            }
            hold.state.reportAcquired(waited());
        }
        if (!started.isEmpty()) {
            LockSpec first = started.get(0).state.spec();
            JfrEvents.end(jfrEvent, first.name(), first.kind(), "acquired");
        }
        return new DefaultHold(runtime, allHolds(), false);
    }

    /** Gives back all that the call has taken. The future completes when other processes can have it. */
    final CompletableFuture<?> rollBack() {
        cancelBatch();
        for (int i = holds.length - 1; i >= 0; i--) {
            ReentrantHold hold = holds[i];
            holds[i] = null;
            if (hold != null) {
                givenBack = Futures.both(givenBack, hold.exit(false, false));
            }
        }
        started.clear();
        return givenBack;
    }

    private List<ReentrantHold> allHolds() {
        return holds.length == 1 ? Objects.requireNonNull(holds[0]).asList : List.of(holds);
    }

    private long waitLeft() {
        return deadline.waitLeft(context.now());
    }

    private Duration waited() {
        return Duration.ofNanos(context.now().since(deadline.start()));
    }
}
