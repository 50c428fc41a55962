package dev.baton.support.records;

import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreStatus;
import dev.baton.spi.StoredClaim;
import dev.baton.support.PeriodicTask;
import dev.baton.support.Threads;
import dev.baton.support.queue.QueueRules;
import dev.baton.support.queue.QueuedClaim;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Makes a whole {@link Store} of a {@link RecordStore}. This class is not yet stable. */
public final class RecordBackedStore implements Store {
    private static final long TICK_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long BUSY_TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final RecordStore records;
    private final ServerClock clock;
    private final DataLossGuard guard;
    private final Dispatcher dispatcher;
    private final Notifier notifier;
    private final Sweeper sweeper;
    private final RecordCells cells;
    /** Null for a store in this JVM, which has no thread to spare and sweeps when it is used. */
    private final @Nullable ScheduledThreadPoolExecutor timer;

    private RecordBackedStore(
            RecordStore records,
            StoreContext context,
            LongSupplier nanoTime,
            @Nullable ScheduledThreadPoolExecutor timer) {
        RecordStore.Limits limits = records.limits();
        this.records = records;
        this.timer = timer;
        clock = new ServerClock(nanoTime, limits.clockResolution());
        guard = new DataLossGuard(records, clock, context, timer != null);
        Updater updater = new Updater(records, clock, guard, context.lease());
        dispatcher = new Dispatcher(updater, clock, limits, context.requestTimeout(), timer == null, this::findChanges);
        PeriodicTask.Timer polls = timer == null ? (delay, task) -> {} : PeriodicTask.Timer.on(timer);
        notifier = new Notifier(records, dispatcher, guard, clock, context.listener(), polls);
        sweeper = new Sweeper(records, dispatcher, clock);
        cells = new RecordCells(records, dispatcher, notifier, clock, guard, this::sweepIfInProcess);
    }

    /**
     * Checks the format version, sets the namespace up on first use, and returns the store once it may grant. The store closes the records,
     * and so does this method if it fails.
     */
    public static Store open(RecordStore records, StoreContext context) {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
                1, Threads.daemons("records-timer"), new ThreadPoolExecutor.DiscardPolicy());
        RecordBackedStore store = new RecordBackedStore(records, context, System::nanoTime, timer);
        store.start(context);
        Runnable tick = () -> {
            store.notifier.tick();
            if (!context.lookOnly()) {
                store.sweeper.sweepIfDue();
            }
        };
        LongSupplier delay = () -> !context.lookOnly() && store.sweeper.isBusy() ? BUSY_TICK_NANOS : TICK_NANOS;
        new PeriodicTask(PeriodicTask.Timer.on(timer), () -> true, delay, tick).start();
        return store;
    }

    /**
     * Like {@link #open}, for records in this JVM whose calls never block and whose watch never fails. Operations run on
     * their callers' threads unless they collide, so a test on one thread and with its own clock is repeatable.
     */
    public static Store openInProcess(RecordStore records, StoreContext context, InstantSource clock) {
        LongSupplier nanoTime = () -> 1000 * ServerClock.micros(clock.instant());
        RecordBackedStore store = new RecordBackedStore(records, context, nanoTime, null);
        store.start(context);
        store.notifier.watchAlways();
        return store;
    }

    private void start(StoreContext context) {
        try {
            readMarkerWithRetry();
            if (timer != null && !context.lookOnly()) {
                guard.awaitShortPause();
            }
        } catch (RuntimeException e) {
            // A client that only looks must get as far as diagnose(), which explains a faulty set-up.
            if (!(context.lookOnly() && e instanceof StoreSetupException)) {
                close();
                throw e;
            }
        }
    }

    /** The first call of a JVM also loads classes and sets up TLS, which can take longer than the request timeout. */
    private void readMarkerWithRetry() {
        try {
            guard.refresh();
        } catch (StoreUnavailableException e) {
            guard.refresh();
        }
    }

    private Runnable findChanges(ActiveRecord record) {
        return notifier.findChanges(record);
    }

    private void sweepIfInProcess() {
        if (timer == null) {
            sweeper.sweepIfDue();
        }
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        Answer.Paused pause = queue ? null : guard.pause();
        if (pause != null) {
            return CompletableFuture.completedFuture(pause);
        }
        sweepIfInProcess();
        return answer(Operation.Kind.CLAIM, claim, step -> QueueRules.claim(step, claim, queue));
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> claims) {
        return claims.stream()
                .map(claim -> answer(Operation.Kind.RENEW, claim, step -> QueueRules.renew(step, claim)))
                .toList();
    }

    private CompletableFuture<Answer> answer(Operation.Kind kind, Claim claim, Function<Step, Answer> rule) {
        String key = Keys.ofQueue(claim.name());
        return dispatcher.submit(key, new Operation<>(kind, claim.id(), step -> {
            Answer answer = rule.apply(step);
            QueueContent.Entry entry = step.queue().byId().get(claim.id());
            return () -> {
                dispatcher.change(key, record -> record.track(claim.id(), entry));
                return step.finish(answer, guard);
            };
        }));
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        String key = Keys.ofQueue(claim.name());
        notifier.released(claim.id());
        return dispatcher
                .submit(key, new Operation<>(Operation.Kind.RELEASE, claim.id(), step -> {
                    QueueRules.release(step, claim.id());
                    return () -> dispatcher.change(key, record -> record.track(claim.id(), null));
                }))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        return dispatcher.submit(Keys.ofQueue(name), new Operation<>(Operation.Kind.WRITE, claimId, step -> {
            boolean found = QueueRules.revoke(step, claimId);
            return () -> found;
        }));
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        return dispatcher.submit(
                Keys.ofQueue(name), new Operation<>(Operation.Kind.READ, "", step -> () -> liveClaims(step.base())));
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        return dispatcher.call(() -> {
            guard.refresh();
            Page<VersionedRecord> page = records.scan(Keys.ofQueue(prefix), cursor);
            List<StoredClaim> claims = page.items().stream()
                    .flatMap(record -> liveClaims(record).stream())
                    .toList();
            return new Page<>(claims, page.next());
        });
    }

    private List<StoredClaim> liveClaims(VersionedRecord record) {
        long now = clock.timeToShow(record);
        return RecordContent.queueOf(record.key(), record.content()).byPlace().values().stream()
                .map(entry -> entry.numbered(record.version()))
                .filter(claim -> !claim.isExpiredAt(now))
                .map(claim -> new QueuedClaim(
                                claim.claim(),
                                claim.isGranted() ? guard.grantNumber(claim.grant()) : 0,
                                claim.revoked(),
                                Math.min(claim.since(), now),
                                claim.expiresAt())
                        .inspectAt(now))
                .toList();
    }

    @Override
    public CompletableFuture<Instant> time() {
        return dispatcher.call(guard::refresh);
    }

    @Override
    public CompletableFuture<StoreStatus> status() {
        return dispatcher.call(() -> {
            guard.refresh();
            Answer.Paused pause = guard.pause();
            return new StoreStatus(records.location(), pause == null ? Duration.ZERO : pause.remaining());
        });
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        return dispatcher.call(() -> {
            try {
                guard.refresh();
            } catch (StoreSetupException e) {
                return List.of(Finding.error("set-up", "Baton cannot use this store", String.valueOf(e.getMessage())));
            }
            List<Finding> findings = new ArrayList<>(records.diagnose());
            findings.add(Finding.ok("format", guard.marker().exists() ? "version " + Marker.FORMAT : "not used yet"));
            return findings;
        });
    }

    @Override
    public Optional<Cells> cells() {
        return Optional.of(cells);
    }

    @Override
    public void close() {
        if (timer != null) {
            timer.shutdownNow();
        }
        notifier.close();
        dispatcher.close();
        records.close();
    }
}
