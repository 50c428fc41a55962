package dev.baton.zookeeper.internal.client;

import dev.baton.StoreSetupException;
import dev.baton.support.Threads;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.imps.CuratorFrameworkState;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.jspecify.annotations.Nullable;

/**
 * The ZooKeeper handle that Curator keeps connected. Requests go straight to it, because Curator's retries would reorder
 * them, and would carry them over into a new session.
 */
public final class Connection {
    private final CuratorFramework curator;
    private final Monitor monitor;
    private final SessionExpiry expiry;
    private final Set<Reply<?>> unanswered = new LinkedHashSet<>();
    private ZooKeeper handle;
    private int session;
    private long seenAlive = System.nanoTime();
    private long lastSent = seenAlive;
    private long handleIndex;
    private int silentChecks;
    private long connectedChecks;
    private long closedChecks;
    private @Nullable Thread repairer;

    /** @param fresh whether the client was started just now, rather than at some unknown time */
    public Connection(CuratorFramework curator, boolean fresh, Monitor monitor) {
        this.curator = curator;
        this.monitor = monitor;
        this.expiry = new SessionExpiry(seenAlive, fresh ? seenAlive : seenAlive - TimeUnit.DAYS.toNanos(30));
        this.handleIndex = curator.getZookeeperClient().getInstanceIndex();
        this.handle = currentHandle();
    }

    /**
     * If the session has ended, fails its requests and switches to Curator's new handle. A handle that Curator drops just
     * as it reconnects can stay connected, but delivers no more events, so this also checks whether Curator has a new one.
     */
    public void refresh() {
        long now = System.nanoTime();
        ZooKeeper old = handle;
        long index = curator.getZookeeperClient().getInstanceIndex();
        if (old.getState().isAlive() && (index == handleIndex || old.equals(currentHandle()))) {
            seenAlive = now;
            return;
        }
        Code end = old.getState() == ZooKeeper.States.AUTH_FAILED ? Code.AUTHFAILED : Code.SESSIONEXPIRED;
        try {
            ZooKeeper next = currentHandle();
            if (!next.equals(old)) {
                handle = next;
                handleIndex = index;
                session++;
                silentChecks = 0;
                expiry.reconnectsAfter(seenAlive);
                if (old.getState().isAlive()) {
                    Threads.daemons("zookeeper-repair")
                            .newThread(() -> drop(old))
                            .start();
                }
            }
        } finally {
            // This comes last, so that requests which these failures cause go to the new handle.
            List.copyOf(unanswered).forEach(reply -> reply.finish(end.intValue(), null, null));
        }
    }

    /** Stops a handle without closing its session, which would delete claims whose holders have not been told. */
    private static void drop(ZooKeeper handle) {
        handle.register(event -> {});
        handle.getTestable().injectSessionExpiration();
    }

    /** Returns a task that closes Curator, and that leaves the session to expire unless {@code endSession} is true. */
    public Runnable closer(boolean endSession) {
        ZooKeeper last = handle;
        return () -> {
            if (!endSession) {
                drop(last);
            }
            curator.close();
        };
    }

    private ZooKeeper currentHandle() {
        if (isClosed()) {
            throw new StoreSetupException("The CuratorFramework has been closed");
        }
        try {
            return curator.getZookeeperClient().getZooKeeper();
        } catch (Exception e) {
            throw Failures.translate(e);
        }
    }

    public boolean isClosed() {
        return curator.getState() == CuratorFrameworkState.STOPPED;
    }

    /** Returns the handle, for requests whose reply does not matter. */
    ZooKeeper handle() {
        return handle;
    }

    /**
     * Acts when no request has been answered for some number of calls of this method. It counts calls, not time, so that a
     * pause of this JVM does not look like silence.
     *
     * @param toReconnect after this many, the client connects to the next server. By itself it would wait two thirds of the
     *     session timeout, and every hold would be lost
     * @param toReplace after this many, the handle is replaced, because one of its threads may have died
     */
    public void repairIfSilent(long toReconnect, long toReplace) {
        silentChecks = unanswered.isEmpty() ? 0 : silentChecks + 1;
        ZooKeeper silent = handle;
        // Curator replaces a closed handle at once, unless the event that should tell it was lost.
        closedChecks = silent.getState() == ZooKeeper.States.CLOSED ? closedChecks + 1 : 0;
        if (silentChecks >= toReplace || closedChecks >= toReconnect) {
            closedChecks = 0;
            repair(() -> {
                drop(silent);
                if (silent.equals(currentHandle())) {
                    curator.getZookeeperClient().reset();
                }
                return true;
            });
        } else if (!silent.getState().isConnected()) {
            connectedChecks = 0;
        } else if (Math.min(silentChecks, ++connectedChecks) >= toReconnect) {
            connectedChecks = 0;
            repair(() -> {
                silent.getTestable().closeSocket();
                // The client's I/O thread notices only when it has something to send.
                silent.exists("/", false, (code, path, ctx, stat) -> {}, null);
                return true;
            });
        }
    }

    /** Repairs run on a thread of their own, because ZooKeeper's client logs them, and the log may block. */
    private void repair(Callable<?> action) {
        if (repairer == null || !repairer.isAlive()) {
            repairer = Threads.daemons("zookeeper-repair").newThread(new FutureTask<>(action));
            repairer.start();
        }
    }

    /** Tells whether every request has been answered. */
    public boolean isQuiet() {
        return unanswered.isEmpty();
    }

    /** Returns the id that the server gave to the session, or zero before it has connected. */
    public long sessionId() {
        return handle.getSessionId();
    }

    public ZKClientConfig config() {
        return handle.getClientConfig();
    }

    /** Returns a number that changes with the session. */
    public int session() {
        return session;
    }

    /** Returns the negotiated session timeout in nanoseconds. */
    public long timeout() {
        return TimeUnit.MILLISECONDS.toNanos(handle.getSessionTimeout());
    }

    /** Returns until when the session lasts at least, given that a write which was sent at this time has committed. */
    public long lastsUntil(long sent, boolean standalone) {
        return standalone ? sent + timeout() : expiry.lastsUntil(sent, timeout());
    }

    /** Tells whether {@link SessionExpiry} needs a new request to work with. */
    public boolean isIdle() {
        return System.nanoTime() - lastSent > timeout() / 10;
    }

    /** Sends a request, whose callback must complete the reply. */
    <T> CompletableFuture<T> send(BiConsumer<ZooKeeper, Reply<T>> request) {
        lastSent = System.nanoTime();
        Reply<T> reply = new Reply<>(lastSent);
        request.accept(handle, reply);
        unanswered.add(reply);
        return reply.future;
    }

    /** The outcome of one request. Its future completes under the monitor. */
    final class Reply<T> {
        private final CompletableFuture<T> future = new CompletableFuture<>();
        private final ZooKeeper via = handle;
        private final long sent;

        private Reply(long sent) {
            this.sent = sent;
        }

        /**
         * Completes with the value if there is one, and otherwise fails with the code. The requests of a closed handle are
         * left to {@link #refresh}: such a handle may call back while it holds a lock that a sender is waiting for.
         */
        void complete(int code, @Nullable String path, @Nullable T value) {
            if (via.getState().isAlive()) {
                monitor.run(() -> finish(code, path, value));
            }
        }

        private void finish(int code, @Nullable String path, @Nullable T value) {
            // Replies come in order, so an earlier one that is still missing was lost, as in an OutOfMemoryError.
            while (value != null
                    && unanswered.contains(this)
                    && !equals(unanswered.iterator().next())) {
                unanswered.iterator().next().finish(Code.CONNECTIONLOSS.intValue(), null, null);
            }
            if (!unanswered.remove(this)) {
                return;
            }
            silentChecks = 0;
            if (value != null) {
                expiry.answered(sent, System.nanoTime(), timeout());
                future.complete(value);
                return;
            }
            if (code == Code.CONNECTIONLOSS.intValue() || code == Code.SESSIONEXPIRED.intValue()) {
                expiry.reconnectsAfter(sent);
            }
            future.completeExceptionally(KeeperException.create(Code.get(code), path));
        }
    }
}
