package dev.baton.internal.primitives;

import dev.baton.internal.async.AsyncWait;
import dev.baton.internal.async.Stages;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.Deadline;
import dev.baton.spi.Cells;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One caller's wait for something that depends on a cell. A change of the cell wakes it. */
final class CellWait {
    /** A notification of a change is only a hint, so a waiter also reads the cell this often. */
    private static final long POLL_INTERVAL = TimeUnit.SECONDS.toNanos(1);

    final AsyncWait steps;

    private final Engine engine;
    private final Deadline deadline;

    CellWait(Engine engine, Duration limit) {
        this.engine = engine;
        this.steps = new AsyncWait(engine.scheduler(), engine.lifecycle());
        this.deadline = engine.deadline(limit, true);
    }

    /** Watches the cell, and repeats the attempt until it gives a result. */
    <T> CompletableFuture<T> repeat(Cells cells, String key, Supplier<CompletableFuture<Optional<T>>> attempt) {
        engine.lifecycle().checkOpen();
        Cells.Watch watch = cells.watch(key, steps::wake);
        return steps.repeat(attempt).whenComplete((result, error) -> watch.close());
    }

    /** Sends a request, and repeats it after a failure for as long as the wait lasts. */
    <T> CompletableFuture<T> send(Supplier<CompletableFuture<T>> request) {
        return steps.step(() -> engine.calls().sendWhile(this::nanosLeft, request));
    }

    /** Asks for the next attempt after a wake-up, or at the latest after this time. */
    <T> CompletableFuture<Optional<T>> sleep(long atMostNanos) {
        return Stages.againAfter(steps.sleep(Math.min(atMostNanos, POLL_INTERVAL)));
    }

    <T> T await(CompletableFuture<T> loop) throws InterruptedException {
        return steps.await(loop, nanosLeft(), engine.calls().longestStepNanos());
    }

    long nanosLeft() {
        return deadline.waitLeft(engine.scheduler().now());
    }
}
