package dev.baton.internal.inspect;

import dev.baton.JobRun;
import dev.baton.inspect.Finding;
import dev.baton.inspect.Inspector;
import dev.baton.inspect.JobInfo;
import dev.baton.inspect.LatchInfo;
import dev.baton.inspect.LockInfo;
import dev.baton.inspect.NameInfo;
import dev.baton.internal.codec.CooldownState;
import dev.baton.internal.codec.JobState;
import dev.baton.internal.codec.LatchState;
import dev.baton.internal.engine.Engine;
import dev.baton.spi.Cell;
import dev.baton.spi.Page;
import dev.baton.spi.StoreStatus;
import dev.baton.spi.StoredClaim;
import dev.baton.support.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the queues and cells of a store for an operator. */
public record StoreInspector(Engine engine, Runnable onClose) implements Inspector {

    /** Makes an inspector that leaves the engine open when it is closed. */
    public StoreInspector(Engine engine) {
        this(engine, () -> {});
    }

    @Override
    public StoreStatus status() {
        return engine.calls().once(engine.store()::status);
    }

    @Override
    public NameInfo show(String name) {
        Names.check(name);
        CompletableFuture<Optional<Cell>> latch = read(LatchState.KEY_PREFIX + name);
        CompletableFuture<Optional<Cell>> job = read(JobState.KEY_PREFIX + name);
        CompletableFuture<Optional<Cell>> cooldown = read(CooldownState.KEY_PREFIX + name);
        return new Values.NameValue(
                Values.lock(name, queue(name)),
                engine.calls().await(latch).flatMap(Values::latch),
                engine.calls().await(job).flatMap(this::lastRun),
                engine.calls().await(cooldown).flatMap(CooldownState::remaining));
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
                .map(queue -> Values.lock(queue.getKey(), queue.getValue()));
    }

    @Override
    public Stream<LatchInfo> latches(String prefix) {
        return cells(LatchState.KEY_PREFIX, prefix).flatMap(cell -> Values.latch(cell).stream());
    }

    @Override
    public Stream<JobInfo> jobs(String prefix) {
        return cells(JobState.KEY_PREFIX, prefix)
                .flatMap(cell -> lastRun(cell).map(run -> new Values.JobValue(jobName(cell), run)).stream());
    }

    @Override
    public boolean revoke(String name, String claimId) {
        // The id is a user's text until the store has confirmed it as one of its own.
        return revokeIf(name, claimId::equals);
    }

    @Override
    public boolean revoke(String name) {
        return revokeIf(name, claimId -> true);
    }

    private boolean revokeIf(String name, Predicate<String> isChosen) {
        boolean revoked = false;
        for (StoredClaim stored : queue(Names.check(name))) {
            String id = stored.claim().id();
            if (stored.grant() != 0
                    && isChosen.test(id)
                    && engine.calls().once(() -> engine.store().revoke(name, id))) {
                engine.revokeLocally(id);
                revoked = true;
            }
        }
        return revoked;
    }

    @Override
    public List<Finding> diagnose() {
        return Diagnostics.of(engine);
    }

    @Override
    public void close() {
        onClose.run();
    }

    /** Describes the run in a job's cell. A run without a claim is abandoned, unless it ended between the two reads. */
    public Optional<JobRun> lastRun(Cell cell) {
        JobState last = JobState.read(cell.value());
        if (last == null || !last.isUnfinished() || last.isHeldIn(queue(jobName(cell)))) {
            return Optional.ofNullable(last).map(Values::run);
        }
        return engine.calls()
                .await(read(cell.key()))
                .flatMap(again -> Objects.equals(again.value(), cell.value())
                        ? Optional.of(Values.run(last.with(JobRun.Outcome.ABANDONED)))
                        : lastRun(again));
    }

    private static String jobName(Cell cell) {
        return cell.key().substring(JobState.KEY_PREFIX.length());
    }

    private List<StoredClaim> queue(String name) {
        return engine.calls().once(() -> engine.store().inspect(name));
    }

    /** The result is empty on a store that has no cells. */
    private CompletableFuture<Optional<Cell>> read(String key) {
        return engine.store()
                .cells()
                .map(cells -> engine.calls().send(() -> cells.read(key)).thenApply(Optional::of))
                .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty()));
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
