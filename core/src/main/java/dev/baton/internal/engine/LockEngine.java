package dev.baton.internal.engine;

import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.EventPublisher;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Lifecycle;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.Scheduler;
import dev.baton.internal.runtime.Settings;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreFactory;
import dev.baton.support.AsyncLogger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The parts of one client, wired together, and their shutdown. Requests enter at {@link #submit}. */
public final class LockEngine implements Engine {
    private static final long SHUTDOWN_POLL = TimeUnit.MILLISECONDS.toNanos(2);

    final Settings settings;
    final Scheduler scheduler;
    final ClientIdentity identity;
    final EventPublisher events;
    final LeaseRenewer keeper;
    final ClaimReleaser releaser;
    final SpinWait forGrants = new SpinWait();
    final SpinWait forReleases = new SpinWait();
    final StoreCalls calls;
    final DeadlockDetector deadlocks;

    @SuppressWarnings("ThreadLocalUsage") // Re-entry is per client, and a thread has an entry only while it holds.
    final ThreadLocal<ThreadHolds> threadHolds = new ThreadLocal<>();

    final Store store;

    final Lifecycle lifecycle = new Lifecycle();

    private final Map<Object, LocalQueue> lines = new ConcurrentHashMap<>();

    public LockEngine(StoreFactory factory, Settings settings, Scheduler scheduler, boolean lookOnly) {
        this.settings = settings;
        this.scheduler = scheduler;
        this.identity = new ClientIdentity(settings.application());
        this.events = new EventPublisher(settings.listeners(), scheduler);
        keeper = new LeaseRenewer(this);
        releaser = new ClaimReleaser(this);
        deadlocks = new DeadlockDetector(this);
        this.calls = new StoreCalls(settings, scheduler, lifecycle, events);
        this.store = factory.open(new StoreContext(
                settings.namespace(),
                identity.clientId(),
                settings.lease(),
                settings.requestTimeout(),
                lookOnly,
                keeper));
    }

    /** Puts a request in its line, and returns that line. Requests that may be passed a claim share one per name. */
    LocalQueue submit(Waiter request) {
        Object key = request.want.passes() ? request.want.name() : request;
        while (true) {
            LocalQueue line = lines.computeIfAbsent(key, k -> new LocalQueue(this, k));
            if (line.join(request)) {
                return line;
            }
        }
    }

    void retire(Object key, LocalQueue line) {
        lines.remove(key, line);
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Scheduler scheduler() {
        return scheduler;
    }

    @Override
    public ClientIdentity identity() {
        return identity;
    }

    @Override
    public Lifecycle lifecycle() {
        return lifecycle;
    }

    @Override
    public EventPublisher events() {
        return events;
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public StoreCalls calls() {
        return calls;
    }

    @Override
    public DistributedLock lock(List<LockSpec> specs) {
        return new DefaultLock(this, specs, null);
    }

    @Override
    public CompletableFuture<Hold> acquireInBackground(LockSpec spec, Duration wait, String threadName) {
        return new AsyncAcquisition(this, List.of(spec), wait, null, threadName).start();
    }

    @Override
    public void revokeLocally(String claimId) {
        keeper.revoked(claimId);
    }

    boolean isClosed() {
        return lifecycle.isClosed();
    }

    @Override
    public void close() {
        if (!dismissWaiters()) {
            return;
        }
        // Only an interrupt that comes during the wait is meant for it.
        boolean interrupted = Thread.interrupted();
        try {
            // The closing thread cannot finish its own holds while it waits here.
            Thread closer = Thread.currentThread();
            Moment start = scheduler.now();
            while (keeper.hasHoldersBesides(closer)
                    && scheduler.now().since(start) < settings.shutdownGrace().toNanos()
                    && !closer.isInterrupted()) {
                LockSupport.parkNanos(SHUTDOWN_POLL);
            }
            keeper.abandonHolders();
            Futures.awaitUninterruptibly(
                    releaser.drained(), settings.requestTimeout().toNanos());
        } finally {
            lifecycle.stop();
            scheduler.close();
            store.close();
            AsyncLogger.flush(Duration.ofSeconds(1));
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Refuses new requests and fails those that wait. Returns false if that has been done already. */
    boolean dismissWaiters() {
        if (!lifecycle.close()) {
            return false;
        }
        lines.values().forEach(line -> line.step(() -> line.failAll(Lifecycle::closedError)));
        return true;
    }
}
