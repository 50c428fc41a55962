package dev.baton.internal.engine;

import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.internal.claims.ClaimRegistry;
import dev.baton.internal.claims.LocalQueues;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.EventPublisher;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Lifecycle;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.RecordMethodCache;
import dev.baton.internal.runtime.Scheduler;
import dev.baton.internal.runtime.Settings;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.internal.runtime.SystemScheduler;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Connects the parts of one client to each other and to the store, and closes them in the right order. */
public final class LockEngine implements Engine {
    private static final long SHUTDOWN_POLL = TimeUnit.MILLISECONDS.toNanos(2);

    private final ClientContext context;
    private final ClaimRegistry registry = new ClaimRegistry();
    private final Store store;
    private final LocalQueues queues;
    private final LockRuntime runtime;

    /** Opens the store, with the real clocks and threads. */
    public static LockEngine open(StoreFactory factory, Settings settings, boolean lookOnly) {
        Scheduler scheduler = new SystemScheduler(settings.executor());
        try {
            ClientIdentity identity = new ClientIdentity(settings.application(), ClientIdentity.freshRandomness());
            return new LockEngine(factory, ClientContext.of(settings, scheduler, identity), lookOnly);
        } catch (RuntimeException | Error e) {
            scheduler.close();
            throw e;
        }
    }

    public LockEngine(StoreFactory factory, ClientContext context, boolean lookOnly) {
        Settings settings = context.settings();
        this.context = context;
        this.store = factory.open(new StoreContext(
                settings.namespace(),
                context.identity().clientId(),
                settings.lease(),
                settings.requestTimeout(),
                lookOnly,
                registry));
        this.queues = new LocalQueues(context, store, registry);
        this.runtime = new LockRuntime(context, store, queues);
        if (!context.scheduler().onExit(this::finishReleases)) {
            queues.stopKeepingClaims();
        }
    }

    @Override
    public Settings settings() {
        return context.settings();
    }

    @Override
    public Scheduler scheduler() {
        return context.scheduler();
    }

    @Override
    public ClientIdentity identity() {
        return context.identity();
    }

    @Override
    public Lifecycle lifecycle() {
        return context.lifecycle();
    }

    @Override
    public EventPublisher events() {
        return context.events();
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public StoreCalls calls() {
        return context.calls();
    }

    LocalQueues queues() {
        return queues;
    }

    @Override
    public DistributedLock lock(List<LockSpec> specs) {
        return new DefaultLock(runtime, specs, null, List.of());
    }

    @Override
    public CompletableFuture<Hold> acquireInBackground(LockSpec spec, Duration wait, String threadName) {
        return new AsyncAcquisition(runtime, List.of(spec), wait, null, threadName, List.of(), false).start(null);
    }

    @Override
    public void revokeLocally(String claimId) {
        registry.revoked(claimId);
    }

    @Override
    public void close() {
        if (!lifecycle().close()) {
            return;
        }
        // Only an interrupt that arrives during the grace time is meant to end it.
        boolean interrupted = Thread.interrupted();
        try {
            queues.failWaiters();
            queues.stopKeepingClaims();
            awaitHolders();
            queues.abandonHolds();
            finishReleases();
        } finally {
            lifecycle().stop();
            queues.close();
            scheduler().close();
            store.close();
            events().flush();
            RecordMethodCache.clear();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The closing thread cannot finish its own holds while it waits here, so they do not count. */
    private void awaitHolders() {
        Thread closer = Thread.currentThread();
        Moment start = context.now();
        while (queues.hasHoldsBesides(closer)
                && context.now().since(start) < settings().shutdownGrace().toNanos()
                && !closer.isInterrupted()) {
            LockSupport.parkNanos(SHUTDOWN_POLL);
        }
    }

    /** Makes sure that no claim stays in the store after its holder has released it. */
    private void finishReleases() {
        queues.stopKeepingClaims();
        Futures.awaitUninterruptibly(queues.releasesConfirmed(), context.requestTimeoutNanos());
    }
}
