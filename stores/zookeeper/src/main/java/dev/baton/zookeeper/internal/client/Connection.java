package dev.baton.zookeeper.internal.client;

import dev.baton.StoreSetupException;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.imps.CuratorFrameworkState;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooKeeper;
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
    private int silentChecks;

    /** @param fresh whether the client was started just now, rather than at some unknown time */
    public Connection(CuratorFramework curator, boolean fresh, Monitor monitor) {
        this.curator = curator;
        this.monitor = monitor;
        this.expiry = new SessionExpiry(seenAlive, fresh ? seenAlive : seenAlive - TimeUnit.DAYS.toNanos(30));
        this.handle = currentHandle();
    }

    /** If the session has ended, fails its requests and switches to Curator's new handle. No other method changes it. */
    public void refresh() {
        long now = System.nanoTime();
        if (handle.getState().isAlive()) {
            seenAlive = now;
            return;
        }
        Code end = handle.getState() == ZooKeeper.States.AUTH_FAILED ? Code.AUTHFAILED : Code.SESSIONEXPIRED;
        try {
            ZooKeeper next = currentHandle();
            if (!next.equals(handle)) {
                handle = next;
                session++;
                expiry.reconnectsAfter(seenAlive);
            }
        } finally {
            // This comes last, so that requests which these failures cause go to the new handle.
            List.copyOf(unanswered).forEach(reply -> reply.finish(end.intValue(), null, null));
        }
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
     * Makes the client connect to the next server once no request has been answered for this many checks. By itself it
     * would wait two thirds of the session timeout, and every hold would be lost. This counts checks, not time, so that a
     * pause of this JVM does not look like a silent server.
     */
    public void reconnectIfSilent(long checks) {
        if (unanswered.isEmpty() || !handle.getState().isConnected()) {
            silentChecks = 0;
        } else if (++silentChecks >= checks) {
            silentChecks = 0;
            try {
                handle.getTestable().closeSocket();
            } catch (IOException e) {
                throw Failures.translate(e);
            }
            // The client's I/O thread notices only when it has something to send.
            handle.exists("/", false, (code, path, ctx, stat) -> {}, null);
        }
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
