package dev.baton.internal.async;

import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Lifecycle;
import dev.baton.internal.runtime.Scheduler;
import dev.baton.internal.runtime.StoreCalls;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's wait, made of steps that follow each other. Aborting it fails the current step and all later ones. That
 * happens when the caller gives up, and when the client begins to close.
 */
public final class AsyncWait {
    private final Scheduler scheduler;
    private final Lifecycle lifecycle;
    private final Runnable onClose = this::abortAtClose;
    private final AtomicReference<@Nullable RuntimeException> abortedBy = new AtomicReference<>();

    private volatile CompletableFuture<?> step = Futures.DONE;
    private volatile CompletableFuture<Void> wakeUp = new CompletableFuture<>();

    public AsyncWait(Scheduler scheduler, Lifecycle lifecycle) {
        this.scheduler = scheduler;
        this.lifecycle = lifecycle;
    }

    /** Runs the {@linkplain Stages#repeat loop} that this wait consists of. */
    public <T> CompletableFuture<T> repeat(Supplier<CompletableFuture<Optional<T>>> attempt) {
        lifecycle.addCloseAction(onClose);
        if (lifecycle.isClosed()) {
            onClose.run();
        }
        return Stages.repeat(attempt).whenComplete((value, error) -> lifecycle.removeCloseAction(onClose));
    }

    /** Starts a step. Its future is failed if the wait is aborted, so it must belong to this caller alone. */
    public <T> CompletableFuture<T> step(Supplier<CompletableFuture<T>> start) {
        throwIfAborted();
        CompletableFuture<T> started = start.get();
        step = started;
        RuntimeException reason = abortedBy.get();
        if (reason != null) {
            started.completeExceptionally(reason);
        }
        return started;
    }

    /** Sleeps until the time is up or {@link #wake} is called. It ends at once after a wake-up since the last sleep. */
    public CompletableFuture<Void> sleep(long nanos) {
        CompletableFuture<Void> sleeping = step(() -> wakeUp);
        Future<?> timer = scheduler.schedule(nanos, () -> sleeping.complete(null));
        return sleeping.whenComplete((ignored, error) -> {
            timer.cancel(false);
            wakeUp = new CompletableFuture<>();
        });
    }

    public void wake() {
        wakeUp.complete(null);
    }

    public void cancel() {
        abort(new CancellationException());
    }

    private void abortAtClose() {
        abort(Lifecycle.closedError());
    }

    private void abort(RuntimeException reason) {
        if (abortedBy.compareAndSet(null, reason)) {
            step.completeExceptionally(reason);
        }
    }

    public void throwIfAborted() {
        RuntimeException reason = abortedBy.get();
        if (reason != null) {
            throw reason;
        }
    }

    /** Blocks until {@code loop} ends, or the wait and then the grace period are over. An interrupt cancels the wait. */
    public <T> T await(CompletableFuture<T> loop, long waitNanos, long graceNanos) throws InterruptedException {
        try {
            if (!Futures.await(loop, waitNanos) && !Futures.await(loop, graceNanos)) {
                cancel();
                throw StoreCalls.stalled();
            }
        } catch (InterruptedException e) {
            cancel();
            throw e;
        }
        return StoreCalls.join(loop);
    }
}
