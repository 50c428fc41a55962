package dev.baton.zookeeper.internal;

import dev.baton.StoreException;
import dev.baton.support.AsyncLogger;
import dev.baton.support.PeriodicTask;
import dev.baton.support.PeriodicTask.Timer;
import dev.baton.support.Threads;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.queue.Claims;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;

/** The store's periodic work. After {@code close()} it goes on until the claims that were not released have expired. */
final class Housekeeping {
    private static final Logger LOG = AsyncLogger.of(Housekeeping.class);
    private static final long PERIOD_MILLIS = 100;
    /** Reconnecting takes up to a second, so it does not help with a shorter silence. */
    private static final long MIN_SILENCE_MILLIS = 1000;

    private final Client client;
    private final Claims claims;
    private final boolean ownsSession;
    private final Runnable whileOpen;

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("zookeeper"));
    private final CountDownLatch finished = new CountDownLatch(1);
    private boolean closed;
    private boolean finishing;

    /** @param whileOpen further periodic work, which runs under the monitor */
    Housekeeping(Client client, Claims claims, boolean ownsSession, Runnable whileOpen) {
        this.client = client;
        this.claims = claims;
        this.ownsSession = ownsSession;
        this.whileOpen = whileOpen;
    }

    void start() {
        PeriodicTask.every(
                Duration.ofMillis(PERIOD_MILLIS),
                Timer.on(timer),
                () -> client.monitor().run(this::tick));
    }

    private void tick() {
        try {
            client.connection().refresh();
            if (ownsSession) {
                long toReconnect = Math.max(
                        MIN_SILENCE_MILLIS, client.context().requestTimeout().toMillis());
                // After a lease without a reply, every hold has been lost, so a new session costs nothing more.
                long toReplace =
                        Math.max(2 * toReconnect, client.context().lease().toMillis());
                client.connection().repairIfSilent(toReconnect / PERIOD_MILLIS, toReplace / PERIOD_MILLIS);
            }
            claims.sweep();
            client.deferredDeletes().deleteDue(false);
            if (!closed) {
                keepSessionConfirmed();
                whileOpen.run();
            }
        } catch (StoreException e) {
            LOG.debug("ZooKeeper cannot be used for now", e);
        }
        finishIfDone();
    }

    private void keepSessionConfirmed() {
        if (!client.context().lookOnly()
                && !client.clock().isStandalone()
                && client.connection().isIdle()) {
            client.znodes().stat(client.layout().root(), null);
        }
    }

    /** Returns once the store has disconnected, unless that takes long or has to wait for claims to expire. */
    void close() {
        AtomicBoolean claimsRemain = new AtomicBoolean();
        client.monitor().run(() -> {
            closed = true;
            claimsRemain.set(claims.anyLive());
            finishIfDone();
        });
        try {
            if (!claimsRemain.get()
                    && !finished.await(client.context().requestTimeout().toNanos(), TimeUnit.NANOSECONDS)) {
                LOG.debug("ZooKeeper does not answer; the store finishes closing in the background");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends a store that could not be opened. */
    void abort() {
        client.monitor().run(() -> {
            closed = true;
            if (ownsSession) {
                finish(client.connection().closer(true));
            }
        });
    }

    private void finishIfDone() {
        if (!closed || finishing) {
            return;
        }
        if (client.connection().isClosed()) {
            finish(() -> {});
        } else if (ownsSession && !claims.anyLive()) {
            finishing = true;
            client.deferredDeletes().deleteDue(true);
            isSessionUnused()
                    .whenComplete(
                            (unused, failure) -> finish(client.connection().closer(failure == null && unused)));
        } else if (claims.isEmpty()) {
            // The application's session goes on, so each deletion must be confirmed.
            finishing = true;
            claims.endLease();
            client.deferredDeletes().deleteDue(true).whenComplete((done, failure) -> {
                finishing = false;
                if (failure == null) {
                    finish(() -> {});
                }
            });
        }
    }

    /** A process that was cloned from the same snapshot may share the session. Closing it would free that one's locks. */
    private CompletableFuture<Boolean> isSessionUnused() {
        client.znodes().sync(client.layout().root());
        return client.znodes()
                .ephemerals(client.layout().queues())
                .thenApply(paths -> paths.stream().map(ClaimName::of).allMatch(claims::isBeingDeleted));
    }

    /** @param disconnect may block */
    private void finish(Runnable disconnect) {
        finishing = true;
        timer.execute(() -> {
            disconnect.run();
            finished.countDown();
        });
        timer.shutdown();
    }
}
