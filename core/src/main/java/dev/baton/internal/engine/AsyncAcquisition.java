package dev.baton.internal.engine;

import dev.baton.Hold;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Moment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One non-blocking call that takes one or more names, in the order given, all or none. Its stages run one after the
 * other on worker threads, so that users' continuations never run on the store's I/O thread.
 */
final class AsyncAcquisition {
    private final LockEngine engine;
    private final List<LockSpec> wants;
    private final Deadline deadline;
    private final @Nullable Duration maxHold;
    private final String threadName;
    private final List<HoldState> taken = new ArrayList<>(1);
    private final CompletableFuture<Hold> result = new CompletableFuture<>();

    private volatile Runnable withdrawal = () -> {};

    AsyncAcquisition(
            LockEngine engine, List<LockSpec> wants, Duration wait, @Nullable Duration maxHold, String threadName) {
        this.engine = engine;
        this.wants = wants;
        this.deadline = engine.deadline(wait, false);
        this.maxHold = maxHold;
        this.threadName = threadName;
    }

    /** Starts, unless the acquire hook refuses. */
    CompletableFuture<Hold> startChecked() {
        try {
            wants.forEach(want -> engine.settings.hook().beforeAcquireAsync(want.name()));
        } catch (RuntimeException refused) {
            return CompletableFuture.failedFuture(refused);
        }
        return start();
    }

    CompletableFuture<Hold> start() {
        result.whenComplete((hold, error) -> withdrawal.run());
        requestNext();
        return result;
    }

    private void requestNext() {
        Waiter request = new Waiter(engine, wants.get(taken.size()), deadline, threadName, null);
        LocalQueue line = engine.submit(request);
        Runnable withdraw = () -> line.withdraw(request, CancellationException::new);
        withdrawal = withdraw;
        if (result.isDone()) {
            withdraw.run();
        }
        if (!deadline.isEndless() && !request.outcome.isDone()) {
            Moment now = engine.scheduler.now();
            Future<?> timeUp = engine.scheduler.schedule(deadline.waitLeft(now), () -> line.timeUp(request));
            Future<?> giveUp = engine.scheduler.schedule(deadline.lastChanceLeft(now), () -> line.giveUp(request));
            request.outcome.thenRun(() -> {
                timeUp.cancel(false);
                giveUp.cancel(false);
            });
        }
        request.outcome.thenRun(() -> engine.scheduler.execute(() -> proceed(request)));
    }

    private void proceed(Waiter request) {
        withdrawal = () -> {};
        try {
            taken.add(request.conclude());
        } catch (RuntimeException failure) {
            fail(failure);
            return;
        }
        if (taken.size() < wants.size()) {
            requestNext();
        } else if (taken.size() > 1 && taken.stream().anyMatch(tenure -> tenure.validNanos() == 0)) {
            DefaultHold.exitQuietly(taken);
            taken.clear();
            requestNext();
        } else {
            deliver();
        }
    }

    private void fail(RuntimeException failure) {
        Runnable tell = () -> engine.scheduler.execute(() -> result.completeExceptionally(failure));
        CompletableFuture<?> givenBack = DefaultHold.exitQuietly(taken);
        if (givenBack.isDone() || engine.isClosed()) {
            result.completeExceptionally(failure);
        } else {
            givenBack.thenRun(tell);
            engine.scheduler.schedule(deadline.graceAfter(failure, engine.scheduler.now()), tell);
        }
    }

    private void deliver() {
        if (maxHold != null) {
            for (HoldState tenure : taken) {
                tenure.limitTo(maxHold);
            }
        }
        if (!result.complete(new DefaultHold(taken))) {
            DefaultHold.exitQuietly(taken);
        }
    }
}
