package dev.baton.internal.primitives.job;

import dev.baton.internal.async.Stages;
import dev.baton.internal.codec.Fields;
import dev.baton.internal.engine.Engine;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A cell with the latest tick of a job that waits for a pause of the store to end. Earlier ticks that wait too let it go
 * first, and are then skipped. The cell expires, so an earlier tick does run if the process of the latest has died.
 */
record WaitingTick(Engine engine, Cells cells, String name) {

    /** Notes this tick for {@code keep}, unless the same or a later one is noted. */
    CompletableFuture<?> announce(long tick, Duration keep) {
        String value = new Fields.Writer("")
                .add("tick", tick)
                .add("id", engine.identity().nextId())
                .toString();
        return Stages.repeat(() -> read().thenCompose(cell -> tickIn(cell) >= tick
                ? Stages.done(cell)
                : Stages.againAfter(engine.calls().send(() -> cells.compareAndSet(key(), cell.value(), value, keep)))));
    }

    CompletableFuture<Boolean> isLaterThan(long tick) {
        return read().thenApply(cell -> tickIn(cell) > tick);
    }

    private static long tickIn(Cell cell) {
        return cell.value() == null ? -1 : new Fields(cell.value()).number("tick");
    }

    private CompletableFuture<Cell> read() {
        return engine.calls().send(() -> cells.read(key()));
    }

    private String key() {
        return "due:" + name;
    }
}
