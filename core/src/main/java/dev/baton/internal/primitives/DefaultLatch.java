package dev.baton.internal.primitives;

import dev.baton.CapacityMismatchException;
import dev.baton.DistributedLatch;
import dev.baton.LatchLostException;
import dev.baton.internal.codec.LatchState;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.Deadline;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A latch is one cell, changed by compare-and-set. */
public record DefaultLatch(Engine engine, Cells cells, Turns turns, String name, int count)
        implements DistributedLatch {
    private static final long RECHECK = TimeUnit.SECONDS.toNanos(1);

    /** How long a latch that nobody has counted down outlives its last waiter. */
    private static final Duration UNTOUCHED = Duration.ofHours(1);

    /** Lets one client count a latch down one call at a time, so that the latch need only remember the latest. */
    public static final class Turns {
        private final List<ReentrantLock> stripes =
                Stream.generate(ReentrantLock::new).limit(32).toList();

        Lock of(String name) {
            return stripes.get(Math.floorMod(name.hashCode(), stripes.size()));
        }
    }

    public DefaultLatch {
        Names.check(name);
        if (count < 1) {
            throw new IllegalArgumentException("A latch's count must be at least 1, but is " + count);
        }
    }

    @Override
    public void countDown() {
        Lock turn = turns.of(name);
        turn.lock();
        try {
            countDown(engine.identity().nextId());
        } finally {
            turn.unlock();
        }
    }

    private void countDown(String id) {
        Cell cell = engine.calls().uninterruptibly(Durations.FOREVER, this::read);
        String generation = null;
        while (true) {
            LatchState state = checked(cell);
            if (generation != null && (state == null || !state.generation().equals(generation))) {
                return; // The latch that this call was meant for is gone, perhaps because this very call opened it.
            }
            if (state != null
                    && (state.remaining() == 0 || state.lastCountDowns().contains(id))) {
                return;
            }
            generation = state == null ? null : state.generation();
            // Creating and counting are two writes: a resent creation may find the name free again, and must not count.
            LatchState next = state == null ? fresh() : state.countedDown(id);
            Duration keep = keepFor(next);
            Cell before = cell;
            cell = engine.calls().uninterruptibly(Durations.FOREVER, () -> write(before, next, keep));
        }
    }

    private @Nullable Duration keepFor(LatchState state) {
        if (state.remaining() == 0) {
            return engine.settings().latchRetention();
        }
        return state.remaining() == count ? UNTOUCHED : null;
    }

    @Override
    public boolean await(Duration wait) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Deadline deadline = engine.deadline(wait, true);
        try (WakeSignal changes = new WakeSignal(engine);
                Cells.Watch watch = cells.watch(key(), changes.ring)) {
            return await(deadline, changes);
        }
    }

    private boolean await(Deadline deadline, WakeSignal changes) throws InterruptedException {
        LatchState seen = null;
        while (true) {
            Cell cell = engine.calls().retry(deadline, this::read);
            LatchState state = checked(cell);
            if (seen != null && (state == null || !state.continues(seen))) {
                throw new LatchLostException(
                        "The latch " + Names.quote(name) + " was deleted, or forgotten by the store");
            }
            long left = deadline.waitLeft(engine.scheduler().now());
            if ((state != null && state.remaining() == 0) || left <= 0) {
                return state != null && state.remaining() == 0;
            }
            if (state == null || needsKeeping(state, cell)) {
                // A waiter must leave its mark, or it could not tell a vanished latch from an untouched one.
                LatchState same = state == null ? fresh() : state;
                seen = checked(engine.calls().retry(deadline, () -> write(cell, same, UNTOUCHED)));
                seen = state == null ? seen : state;
                continue;
            }
            seen = state;
            changes.sleep(Math.min(left, RECHECK));
        }
    }

    private static boolean needsKeeping(LatchState state, Cell cell) {
        return state.remaining() == state.count()
                && cell.now().toEpochMilli() - state.writtenAt() > UNTOUCHED.toMillis() / 2;
    }

    @Override
    public int count() {
        LatchState state = checked(engine.calls().once(this::read));
        return state == null ? count : state.remaining();
    }

    @Override
    public void delete() {
        Cell cell = engine.calls().once(this::read);
        LatchState doomed = LatchState.read(cell.value());
        LatchState state = doomed;
        while (doomed != null && state != null && state.continues(doomed)) {
            String expected = cell.value();
            cell = engine.calls().once(() -> cells.compareAndSet(key(), expected, null, null));
            state = LatchState.read(cell.value());
        }
    }

    private LatchState fresh() {
        return new LatchState(engine.identity().nextId(), count, count, 0, List.of());
    }

    private @Nullable LatchState checked(Cell cell) {
        LatchState state = LatchState.read(cell.value());
        if (state != null && state.count() != count) {
            throw new CapacityMismatchException("The latch " + Names.quote(name) + " was created with a count of "
                    + state.count() + ", but was asked for with " + count);
        }
        return state;
    }

    private CompletableFuture<Cell> read() {
        return cells.read(key());
    }

    private CompletableFuture<Cell> write(Cell before, LatchState next, @Nullable Duration keep) {
        return cells.compareAndSet(
                key(), before.value(), next.write(before.now().toEpochMilli()), keep);
    }

    private String key() {
        return LatchState.KEY_PREFIX + name;
    }
}
