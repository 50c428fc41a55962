package dev.baton.zookeeper;

import dev.baton.StoreException;
import dev.baton.support.Threads;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store's one thread. It outlives {@code close()} for as long as claims are left that it has to expire. */
final class Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final long PERIOD_MILLIS = 100;
    /** Reconnecting takes up to a second, so it is no cure for a shorter silence. */
    private static final long LEAST_PATIENCE_MILLIS = 1000;

    private final Client client;
    private final Claims claims;
    private final boolean ownsSession;
    private final Runnable whileOpen;
    private final Runnable disconnect;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("zookeeper"));
    private final CountDownLatch finished = new CountDownLatch(1);
    private boolean closed;
    private boolean finishing;

    /**
     * @param whileOpen further chores, run under the monitor
     * @param disconnect run once at the very end; it may block
     */
    Upkeep(Client client, Claims claims, boolean ownsSession, Runnable whileOpen, Runnable disconnect) {
        this.client = client;
        this.claims = claims;
        this.ownsSession = ownsSession;
        this.whileOpen = whileOpen;
        this.disconnect = disconnect;
    }

    void start() {
        timer.scheduleWithFixedDelay(
                () -> client.monitor().run(this::tick), PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void tick() {
        try {
            client.connection().refresh();
            if (ownsSession) {
                long patience = Math.max(
                        LEAST_PATIENCE_MILLIS, client.context().requestTimeout().toMillis());
                client.connection().leaveIfSilent(patience / PERIOD_MILLIS);
            }
            claims.sweep();
            client.litter().collect(false);
            if (!closed) {
                keepProofFresh();
                whileOpen.run();
            }
        } catch (StoreException e) {
            LOG.debug("ZooKeeper cannot be used for now", e);
        } catch (RuntimeException e) {
            LOG.error("The upkeep of the ZooKeeper store failed, and will be tried again", e);
        }
        finishIfDone();
    }

    private void keepProofFresh() {
        if (!client.context().lookOnly()
                && !client.clock().isStandalone()
                && client.connection().isIdle()) {
            client.znodes().stat(client.layout().root(), null);
        }
    }

    /** Returns once the store has disconnected, unless that takes long or has to wait for claims to expire. */
    void close() {
        boolean[] lingers = {false};
        client.monitor().run(() -> {
            closed = true;
            lingers[0] = claims.anyStanding();
            finishIfDone();
        });
        try {
            if (!lingers[0] && !finished.await(client.context().requestTimeout().toNanos(), TimeUnit.NANOSECONDS)) {
                LOG.debug("ZooKeeper does not answer; the store finishes closing in the background");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The end of a session takes its znodes along, but on the application's session each must be seen to go. */
    private void finishIfDone() {
        if (!closed || finishing) {
            return;
        }
        if (client.connection().isClosed()) {
            finish();
        } else if (ownsSession ? !claims.anyStanding() : claims.isEmpty()) {
            finishing = true;
            claims.endLease();
            client.litter().collect(true).whenComplete((done, failure) -> {
                finishing = false;
                if (failure == null || ownsSession) {
                    finish();
                }
            });
        }
    }

    private void finish() {
        finishing = true;
        timer.execute(() -> {
            disconnect.run();
            finished.countDown();
        });
        timer.shutdown();
    }
}
