package dev.baton.internal.inspect;

import dev.baton.JobRun;
import dev.baton.LockKind;
import dev.baton.inspect.ClaimInfo;
import dev.baton.inspect.Finding;
import dev.baton.inspect.Inspector;
import dev.baton.inspect.JobInfo;
import dev.baton.inspect.LatchInfo;
import dev.baton.inspect.LockInfo;
import dev.baton.inspect.NameInfo;
import dev.baton.internal.codec.JobState;
import dev.baton.internal.codec.Label;
import dev.baton.internal.codec.LatchState;
import dev.baton.internal.engine.Engine;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.spi.Page;
import dev.baton.spi.StoredClaim;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what a store keeps, and what labels say, into what an operator wants to see. */
public record StoreInspector(Engine engine, Runnable onClose) implements Inspector {

    /** Makes a view of an engine that stays open. */
    public StoreInspector(Engine engine) {
        this(engine, () -> {});
    }

    @Override
    public NameInfo show(String name) {
        Names.check(name);
        Optional<Cells> cells = engine.store().cells();
        return new NameInfo(
                describe(name, queue(name)),
                cells.flatMap(c -> latch(read(c, LatchState.KEY_PREFIX + name))),
                cells.flatMap(c -> lastRun(c, name)));
    }

    @Override
    public Stream<LockInfo> locks(String prefix) {
        checkPrefix(prefix);
        return this.<StoredClaim>pages(cursor -> engine.store().list(prefix, cursor))
                .flatMap(page -> page.stream()
                        .collect(Collectors.groupingBy(
                                stored -> stored.claim().name(), LinkedHashMap::new, Collectors.toList()))
                        .entrySet()
                        .stream())
                .map(queue -> describe(queue.getKey(), queue.getValue()));
    }

    @Override
    public Stream<LatchInfo> latches(String prefix) {
        return cells(LatchState.KEY_PREFIX, prefix).flatMap(cell -> latch(cell).stream());
    }

    @Override
    public Stream<JobInfo> jobs(String prefix) {
        return cells(JobState.KEY_PREFIX, prefix).flatMap(cell -> {
            String name = cell.key().substring(JobState.KEY_PREFIX.length());
            return lastRun(engine.store().cells().orElseThrow(), name, cell)
                    .map(run -> new JobInfo(name, run))
                    .stream();
        });
    }

    @Override
    public boolean revoke(String name, String claimId) {
        Names.check(name);
        // The id is a user's text until the store has confirmed it as one of its own.
        return queue(name).stream().anyMatch(stored -> stored.claim().id().equals(claimId))
                && engine.calls().once(() -> engine.store().revoke(name, claimId));
    }

    @Override
    public List<Finding> diagnose() {
        return Diagnostics.of(engine);
    }

    @Override
    public void close() {
        onClose.run();
    }

    public Optional<JobRun> lastRun(Cells cells, String name) {
        return lastRun(cells, name, read(cells, JobState.KEY_PREFIX + name));
    }

    /** A run without a claim is abandoned, unless it finished between the two looks. */
    private Optional<JobRun> lastRun(Cells cells, String name, Cell cell) {
        JobState last = JobState.read(cell.value());
        if (last == null || !last.isUnfinished() || last.isHeldIn(queue(name))) {
            return Optional.ofNullable(last).map(JobState::toRun);
        }
        Cell again = read(cells, cell.key());
        return Objects.equals(again.value(), cell.value())
                ? Optional.of(last.with(JobRun.Outcome.ABANDONED).toRun())
                : lastRun(cells, name, again);
    }

    private static Optional<LatchInfo> latch(Cell cell) {
        String name = cell.key().substring(LatchState.KEY_PREFIX.length());
        return Optional.ofNullable(LatchState.read(cell.value()))
                .map(state -> new LatchInfo(name, state.count(), state.remaining()));
    }

    private static LockInfo describe(String name, List<StoredClaim> queue) {
        return new LockInfo(
                name,
                queue.stream()
                        .filter(stored -> stored.grant() != 0)
                        .map(StoreInspector::describe)
                        .toList(),
                queue.stream()
                        .filter(stored -> stored.grant() == 0)
                        .map(StoreInspector::describe)
                        .toList());
    }

    private static ClaimInfo describe(StoredClaim stored) {
        Label label = Label.read(stored.claim().label());
        boolean semaphore = label.kind() == LockKind.SEMAPHORE;
        return new ClaimInfo(
                stored.claim().id(),
                label.kind(),
                label.owner(),
                semaphore ? stored.claim().weight() : 0,
                semaphore ? stored.claim().capacity() : 0,
                stored.since(),
                Durations.cap(Duration.between(stored.since(), stored.now())),
                stored.leaseLeft(),
                stored.grant() == 0
                        ? OptionalLong.empty()
                        : OptionalLong.of(stored.grant() * Label.TOKENS_PER_GRANT + label.pass()),
                stored.revoked(),
                label.queued(),
                label.queuedThreads(),
                Duration.ofMillis(label.queuedMillis()),
                Optional.ofNullable(label.stall()).map(Label.Stall::name));
    }

    private List<StoredClaim> queue(String name) {
        return engine.calls().once(() -> engine.store().inspect(name));
    }

    private Cell read(Cells cells, String key) {
        return engine.calls().once(() -> cells.read(key));
    }

    private Stream<Cell> cells(String kind, String prefix) {
        checkPrefix(prefix);
        return engine.store()
                .cells()
                .map(cells -> this.<Cell>pages(cursor -> cells.list(kind + prefix, cursor)))
                .orElseGet(Stream::empty)
                .flatMap(List::stream);
    }

    private <T> Stream<List<T>> pages(Function<@Nullable String, CompletableFuture<Page<T>>> fetch) {
        Page<T> first = engine.calls().once(() -> fetch.apply(null));
        return Stream.iterate(
                        first,
                        Objects::nonNull,
                        page -> page.next() == null ? null : engine.calls().once(() -> fetch.apply(page.next())))
                .map(Page::items);
    }

    private static void checkPrefix(String prefix) {
        if (!prefix.isEmpty()) {
            Names.check(prefix);
        }
    }
}
