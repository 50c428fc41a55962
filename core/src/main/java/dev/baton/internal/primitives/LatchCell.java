package dev.baton.internal.primitives;

import dev.baton.CapacityMismatchException;
import dev.baton.internal.codec.LatchState;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The cell of one latch, and how long the store keeps it in each state. */
record LatchCell(Cells cells, String name, int count, Duration retention) {

    /** How long a latch that nobody has counted down outlives its last waiter. */
    private static final Duration UNTOUCHED = Duration.ofHours(1);

    LatchCell {
        Names.check(name);
        if (count < 1) {
            throw new IllegalArgumentException("A latch's count must be at least 1, but is " + count);
        }
    }

    String key() {
        return LatchState.KEY_PREFIX + name;
    }

    LatchState fresh(String generation) {
        return new LatchState(generation, count, count, 0, List.of());
    }

    /** Decodes the cell, and checks that it was created with this count. */
    @Nullable
    LatchState stateIn(Cell cell) {
        LatchState state = LatchState.read(cell.value());
        if (state != null && state.count() != count) {
            throw new CapacityMismatchException("The latch " + Names.quote(name) + " was created with a count of "
                    + state.count() + ", but was asked for with " + count);
        }
        return state;
    }

    /** Tells whether a waiter should write the latch again, because it would otherwise expire. */
    boolean expiresSoon(LatchState state, Cell cell) {
        return state.remaining() == count && cell.now().toEpochMilli() - state.writtenAt() > UNTOUCHED.toMillis() / 2;
    }

    CompletableFuture<Cell> read() {
        return cells.read(key());
    }

    CompletableFuture<Cell> write(Cell before, LatchState next) {
        Duration keep = next.remaining() == 0 ? retention : next.remaining() == count ? UNTOUCHED : null;
        return cells.compareAndSet(
                key(), before.value(), next.write(before.now().toEpochMilli()), keep);
    }
}
