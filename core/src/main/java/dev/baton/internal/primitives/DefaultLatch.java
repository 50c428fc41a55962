package dev.baton.internal.primitives;

import dev.baton.DistributedLatch;
import dev.baton.LatchLostException;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.async.AsyncWait;
import dev.baton.internal.async.RequestMerger;
import dev.baton.internal.async.Stages;
import dev.baton.internal.codec.LatchState;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A latch is one cell, which is changed by compare-and-set. */
record DefaultLatch(
        Engine engine,
        LatchCell latch,
        RequestMerger<LatchCell, Cell> reads,
        RequestMerger<LatchCell, Boolean> countDowns)
        implements DistributedLatch {

    /** A notification of a change is only a hint, so waiters also read the cell this often. */
    private static final long POLL_INTERVAL = TimeUnit.SECONDS.toNanos(1);

    @Override
    public void countDown() {
        StoreCalls.await(countDowns.submit(latch));
    }

    @Override
    public void countDown(Duration wait) {
        Duration limit =
                Collections.max(List.of(Durations.cap(wait), engine.settings().requestTimeout()));
        CompletableFuture<Boolean> counted = countDowns.submit(latch);
        if (!Futures.awaitUninterruptibly(counted, limit.toNanos()) && counted.cancel(false)) {
            throw new StoreUnavailableException("The store did not confirm a count-down of the " + this + " within "
                    + Durations.format(limit) + ". It may have counted all the same");
        }
        StoreCalls.await(counted);
    }

    @Override
    public CompletableFuture<Void> countDownAsync() {
        CompletableFuture<Boolean> counted = countDowns.submit(latch);
        return Stages.forCaller(engine.scheduler(), counted.thenRun(() -> {}), () -> counted.cancel(false));
    }

    @Override
    public boolean await(Duration wait) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Waiter waiter = new Waiter(wait);
        return waiter.wait.await(waiter.start());
    }

    @Override
    public CompletableFuture<Boolean> awaitAsync(Duration wait) {
        Waiter waiter = new Waiter(wait);
        return Stages.forCaller(engine.scheduler(), Futures.start(waiter::start), waiter.wait::cancel);
    }

    @Override
    public int count() {
        LatchState state = latch.stateIn(engine.calls().once(latch::read));
        return state == null ? latch.count() : state.remaining();
    }

    @Override
    public void delete() {
        CellDeletion.delete(
                engine.calls(),
                latch.cells(),
                latch.key(),
                (first, current) -> generation(first).equals(generation(current)));
    }

    private static String generation(String value) {
        return Objects.requireNonNull(LatchState.read(value)).generation();
    }

    @Override
    public String toString() {
        return "latch " + Names.quote(latch.name());
    }

    /** One wait for the latch to open. */
    private final class Waiter {
        final AsyncWait wait = new AsyncWait(engine.scheduler(), engine.lifecycle());
        private final Deadline deadline;
        private @Nullable LatchState seen;

        Waiter(Duration limit) {
            deadline = engine.deadline(limit, true);
        }

        CompletableFuture<Boolean> start() {
            engine.lifecycle().checkOpen();
            Cells.Watch watch = latch.cells().watch(latch.key(), wait::wake);
            return wait.repeat(() -> send(() -> reads.submit(latch)).thenCompose(this::check))
                    .whenComplete((open, error) -> watch.close());
        }

        private CompletableFuture<Optional<Boolean>> check(Cell cell) {
            LatchState state = latch.stateIn(cell);
            if (seen != null && (state == null || !state.continues(seen))) {
                throw new LatchLostException(
                        "The latch " + Names.quote(latch.name()) + " was deleted, or the store has forgotten it");
            }
            seen = state;
            boolean open = state != null && state.remaining() == 0;
            if (open || waitLeft() <= 0) {
                return Stages.done(open);
            }
            if (state == null || latch.expiresSoon(state, cell)) {
                // A waiter must create the latch, or it could not tell a deleted latch from one that nobody has used.
                LatchState same = state == null ? latch.fresh(engine.identity().nextId()) : state;
                return Stages.againAfter(send(() -> latch.write(cell, same))
                        .thenAccept(written -> seen = state == null ? latch.stateIn(written) : state));
            }
            return Stages.againAfter(wait.sleep(Math.min(waitLeft(), POLL_INTERVAL)));
        }

        private CompletableFuture<Cell> send(Supplier<CompletableFuture<Cell>> operation) {
            return wait.step(() -> engine.calls().sendWhile(this::waitLeft, operation));
        }

        private long waitLeft() {
            return deadline.waitLeft(engine.scheduler().now());
        }
    }
}
