package dev.baton.internal;

import dev.baton.Batcher;
import dev.baton.Baton;
import dev.baton.Cooldown;
import dev.baton.DistributedLatch;
import dev.baton.DistributedLock;
import dev.baton.DistributedReadWriteLock;
import dev.baton.DistributedSemaphore;
import dev.baton.Election;
import dev.baton.Job;
import dev.baton.LockKind;
import dev.baton.ResizableSemaphore;
import dev.baton.inspect.Inspector;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.inspect.StoreInspector;
import dev.baton.internal.primitives.CellRestorer;
import dev.baton.internal.primitives.Cooldowns;
import dev.baton.internal.primitives.DefaultElection;
import dev.baton.internal.primitives.DefaultResizableSemaphore;
import dev.baton.internal.primitives.DefaultSemaphore;
import dev.baton.internal.primitives.Latches;
import dev.baton.internal.primitives.batch.BatchThreads;
import dev.baton.internal.primitives.batch.DefaultBatcher;
import dev.baton.internal.primitives.job.DefaultJob;
import dev.baton.spi.Cells;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates the primitives, which are all views of one {@link Engine}. */
final class DefaultBaton implements Baton {
    private final Engine engine;
    private final BatchThreads batchThreads = new BatchThreads();
    private final Optional<CellUsers> cellUsers;

    DefaultBaton(Engine engine) {
        this.engine = engine;
        this.cellUsers = engine.store()
                .cells()
                .map(cells -> new CellUsers(
                        cells,
                        new CellRestorer(cells, engine.calls(), engine.scheduler()),
                        new Latches(engine, cells),
                        new Cooldowns(engine, cells)));
    }

    /** The state that this client keeps for the primitives that are built on cells. */
    private record CellUsers(Cells cells, CellRestorer restorer, Latches latches, Cooldowns cooldowns) {}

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
    public DistributedLock multiLock(Collection<String> names) {
        if (names.isEmpty()) {
            throw new IllegalArgumentException("A multi-lock needs at least one name");
        }
        // Every release of Baton must sort alike, or two of them could deadlock each other.
        return engine.lock(names.stream()
                .map(Names::check)
                .sorted()
                .distinct()
                .map(name -> LockSpec.lock(name, LockKind.EXCLUSIVE))
                .toList());
    }

    @Override
    public <I, R extends @Nullable Object> Batcher<I, R> batcher(Batcher.Body<I, R> body) {
        return new DefaultBatcher<>(engine, batchThreads, body);
    }

    @Override
    public DistributedSemaphore semaphore(String name, int capacity) {
        requireOrder("a semaphore");
        return new DefaultSemaphore(engine, name, capacity);
    }

    @Override
    public ResizableSemaphore resizableSemaphore(String name, int initialCapacity) {
        CellUsers users = requireOrder("a semaphore");
        return new DefaultResizableSemaphore(engine, users.cells(), users.restorer(), name, initialCapacity);
    }

    @Override
    public DistributedLatch latch(String name, int count) {
        return requireOrder("a latch").latches().latch(name, count);
    }

    @Override
    public Cooldown cooldown(String name, Duration period) {
        return requireOrder("a cooldown").cooldowns().cooldown(name, period);
    }

    @Override
    public Job job(String name) {
        CellUsers users = requireOrder("a job");
        return new DefaultJob(engine, users.cells(), users.restorer(), name, false);
    }

    @Override
    public Election election(String name) {
        return new DefaultElection(engine, LockSpec.lock(name, LockKind.ELECTION));
    }

    @Override
    public Inspector inspector() {
        return new StoreInspector(engine);
    }

    private CellUsers requireOrder(String primitive) {
        return cellUsers.orElseThrow(() -> new UnsupportedOperationException("Redlock cannot make " + primitive
                + " safe, because its independent servers agree on no order of events. Use any other store for it"));
    }

    @Override
    public void close() {
        engine.close();
        engine.calls().failPending();
    }
}
