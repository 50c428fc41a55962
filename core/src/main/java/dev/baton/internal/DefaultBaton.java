package dev.baton.internal;

import dev.baton.Baton;
import dev.baton.DistributedLatch;
import dev.baton.DistributedLock;
import dev.baton.DistributedReadWriteLock;
import dev.baton.DistributedSemaphore;
import dev.baton.Election;
import dev.baton.Job;
import dev.baton.LockKind;
import dev.baton.inspect.Inspector;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.inspect.StoreInspector;
import dev.baton.internal.primitives.DefaultElection;
import dev.baton.internal.primitives.DefaultJob;
import dev.baton.internal.primitives.DefaultLatch;
import dev.baton.internal.primitives.DefaultSemaphore;
import dev.baton.spi.Cells;
import dev.baton.support.Names;
import java.util.Arrays;
import java.util.List;

/** Hands out the primitives, all of which are views of one {@link Engine}. */
final class DefaultBaton implements Baton {
    private final Engine engine;
    private final DefaultLatch.Turns latchTurns = new DefaultLatch.Turns();

    DefaultBaton(Engine engine) {
        this.engine = engine;
    }

    private record ReadWrite(DistributedLock readLock, DistributedLock writeLock) implements DistributedReadWriteLock {}

    @Override
    public DistributedLock lock(String name) {
        return view(name, LockKind.EXCLUSIVE);
    }

    @Override
    public DistributedLock fairLock(String name) {
        requireOrder("a fair lock");
        return view(name, LockKind.FAIR);
    }

    @Override
    public DistributedReadWriteLock readWriteLock(String name) {
        return new ReadWrite(view(name, LockKind.READ), lock(name));
    }

    private DistributedLock view(String name, LockKind kind) {
        return engine.lock(List.of(LockSpec.lock(name, kind)));
    }

    @Override
    public DistributedLock multiLock(String... names) {
        if (names.length == 0) {
            throw new IllegalArgumentException("A multi-lock needs at least one name");
        }
        // Every release of Baton must sort alike, or two of them could deadlock each other.
        List<LockSpec> wants = Arrays.stream(names)
                .map(Names::check)
                .sorted()
                .distinct()
                .map(name -> LockSpec.lock(name, LockKind.EXCLUSIVE))
                .toList();
        return engine.lock(wants);
    }

    @Override
    public DistributedSemaphore semaphore(String name, int capacity) {
        requireOrder("a semaphore");
        return new DefaultSemaphore(engine, name, capacity);
    }

    @Override
    public DistributedLatch latch(String name, int count) {
        return new DefaultLatch(engine, requireOrder("a latch"), latchTurns, name, count);
    }

    @Override
    public Job job(String name) {
        return new DefaultJob(engine, requireOrder("a job"), LockSpec.lock(name, LockKind.JOB), false);
    }

    @Override
    public Election election(String name) {
        return new DefaultElection(engine, LockSpec.lock(name, LockKind.ELECTION));
    }

    @Override
    public Inspector inspector() {
        return new StoreInspector(engine);
    }

    private Cells requireOrder(String primitive) {
        return engine.store()
                .cells()
                .orElseThrow(() -> new UnsupportedOperationException(
                        "A majority of independent servers (Redlock) cannot make " + primitive
                                + " safe, because they agree on no order of events: use any other store for it"));
    }

    @Override
    public void close() {
        engine.close();
    }
}
