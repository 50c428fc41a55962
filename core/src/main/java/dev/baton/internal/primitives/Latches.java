package dev.baton.internal.primitives;

import dev.baton.DistributedLatch;
import dev.baton.internal.async.RequestMerger;
import dev.baton.internal.async.Stages;
import dev.baton.internal.codec.LatchState;
import dev.baton.internal.engine.Engine;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one client's latches share. Threads that use the same latch at the same time share their requests. */
public final class Latches {
    private static final int MAX_REMEMBERED_LATCHES = 1_000;

    private final Engine engine;
    private final Cells cells;
    private final RequestMerger<LatchCell, Cell> reads;
    private final RequestMerger<LatchCell, Boolean> countDowns;

    /** The id of this client's latest count-down of each latch. Forgetting one only leaves it in the latch's cell. */
    private final Map<String, String> lastCountDowns = RecentValues.upTo(MAX_REMEMBERED_LATCHES);

    public Latches(Engine engine, Cells cells) {
        this.engine = engine;
        this.cells = cells;
        this.reads = new RequestMerger<>((latch, callers) -> engine.calls().send(latch::read));
        this.countDowns = new RequestMerger<>((latch, callers) -> Stages.repeat(new CountDown(latch, callers)::next));
    }

    public DistributedLatch latch(String name, int count) {
        LatchCell latch = new LatchCell(cells, name, count, engine.settings().latchRetention());
        return new DefaultLatch(engine, latch, reads, countDowns);
    }

    /** One write that counts down for each caller who is still waiting. It is repeated until the cell shows its id. */
    private final class CountDown {
        private final LatchCell latch;
        private final List<CompletableFuture<Boolean>> callers;
        private final String id = engine.identity().nextId();
        private @Nullable Cell cell;
        private @Nullable String generation;

        CountDown(LatchCell latch, List<CompletableFuture<Boolean>> callers) {
            this.latch = latch;
            this.callers = callers;
        }

        CompletableFuture<Optional<Boolean>> next() {
            Cell before = cell;
            if (before == null) {
                return send(latch::read);
            }
            LatchState state = latch.stateIn(before);
            // The latch that this call was meant for may be gone, perhaps because this very call opened it.
            boolean replaced =
                    generation != null && (state == null || !state.generation().equals(generation));
            if (replaced
                    || (state != null
                            && (state.remaining() == 0 || state.lastCountDowns().contains(id)))) {
                lastCountDowns.put(latch.name(), id);
                return Stages.done(true);
            }
            int times = waitingCallers();
            if (times == 0) {
                return Stages.done(false);
            }
            // Creating and counting are two writes: a resent creation may find the name free again, and must not count.
            generation = state == null ? null : state.generation();
            LatchState next = state == null
                    ? latch.fresh(engine.identity().nextId())
                    : state.countedDown(times, id, lastCountDowns.get(latch.name()));
            return send(() -> latch.write(before, next));
        }

        private CompletableFuture<Optional<Boolean>> send(Supplier<CompletableFuture<Cell>> operation) {
            return Stages.againAfter(engine.calls()
                    .sendWhile(() -> waitingCallers() > 0 ? Long.MAX_VALUE : 0, operation)
                    .thenAccept(answer -> cell = answer));
        }

        private int waitingCallers() {
            return (int) callers.stream().filter(caller -> !caller.isDone()).count();
        }
    }
}
