package dev.baton.internal.primitives;

import dev.baton.DistributedLatch;
import dev.baton.LatchLostException;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.async.RequestMerger;
import dev.baton.internal.async.Stages;
import dev.baton.internal.codec.LatchState;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Cell;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A latch is one cell, which is changed by compare-and-set. */
record DefaultLatch(
        Engine engine,
        LatchCell latch,
        RequestMerger<LatchCell, Cell> reads,
        RequestMerger<LatchCell, Boolean> countDowns)
        implements DistributedLatch {

    @Override
    public void countDown() {
        StoreCalls.join(countDowns.submit(latch));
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
        StoreCalls.join(counted);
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
        CellWait waiting = new CellWait(engine, wait);
        return waiting.await(untilOpen(waiting));
    }

    @Override
    public CompletableFuture<Boolean> awaitAsync(Duration wait) {
        CellWait waiting = new CellWait(engine, wait);
        return Stages.forCaller(engine.scheduler(), Futures.start(() -> untilOpen(waiting)), waiting.steps::cancel);
    }

    private CompletableFuture<Boolean> untilOpen(CellWait wait) {
        AtomicReference<@Nullable LatchState> seen = new AtomicReference<>();
        return wait.repeat(
                latch.cells(),
                latch.key(),
                () -> wait.send(() -> reads.submit(latch)).thenCompose(cell -> {
                    LatchState state = latch.stateIn(cell);
                    LatchState earlier = seen.getAndSet(state);
                    if (earlier != null && (state == null || !state.continues(earlier))) {
                        throw new LatchLostException("The " + this + " was deleted, or the store has forgotten it");
                    }
                    boolean open = state != null && state.remaining() == 0;
                    if (open || wait.nanosLeft() <= 0) {
                        return Stages.done(open);
                    }
                    if (state != null && !latch.expiresSoon(state, cell)) {
                        return wait.sleep(wait.nanosLeft());
                    }
                    // A waiter must create the latch, or it could not tell a deleted latch from one that nobody has
                    // used.
                    LatchState same =
                            state == null ? latch.fresh(engine.identity().nextId()) : state;
                    return Stages.againAfter(wait.send(() -> latch.write(cell, same))
                            .thenAccept(written -> seen.set(state == null ? latch.stateIn(written) : state)));
                }));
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
                value -> LatchState.parse(value).generation());
    }

    @Override
    public String toString() {
        return "latch " + Names.quote(latch.name());
    }
}
