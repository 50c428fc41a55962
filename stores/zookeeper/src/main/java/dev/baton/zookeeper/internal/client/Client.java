package dev.baton.zookeeper.internal.client;

import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreListener;
import dev.baton.zookeeper.internal.format.Layout;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;

/** The objects that all parts of one open store share. */
public record Client(
        StoreContext context,
        Layout layout,
        Monitor monitor,
        Connection connection,
        Znodes znodes,
        ServerClock clock,
        DeferredDeletes deferredDeletes,
        CallDispatcher calls) {

    /**
     * Connects the parts to a started Curator.
     *
     * @param fresh whether it was started just now, rather than at some unknown time
     */
    public static Client on(CuratorFramework curator, boolean fresh, Layout layout, StoreContext context) {
        Monitor monitor = new Monitor();
        Connection connection = new Connection(curator, fresh, monitor);
        Znodes znodes = new Znodes(connection);
        CallDispatcher calls = new CallDispatcher(monitor, connection);
        return new Client(
                context, layout, monitor, connection, znodes, new ServerClock(), new DeferredDeletes(znodes), calls);
    }

    /** Notifies the engine as soon as this thread has left the monitor. */
    public void tellEngine(Consumer<StoreListener> notification) {
        monitor.outside(() -> notification.accept(context.listener()));
    }

    public long leaseNanos() {
        return context.lease().toNanos();
    }

    /** Tells whether the request timeout has passed since this {@link System#nanoTime}. */
    public boolean hasTimedOut(long since) {
        return System.nanoTime() - since > context.requestTimeout().toNanos();
    }

    /** Reads the server's clock with a transaction that leaves nothing behind. */
    public CompletableFuture<Instant> readServerTime() {
        String path = layout.lease(context.clientId());
        return znodes.write(List.of(
                        znodes.create(path, Znodes.EMPTY, CreateMode.EPHEMERAL),
                        Op.setData(path, Znodes.EMPTY, Znodes.ANY_VERSION),
                        Op.delete(path, Znodes.ANY_VERSION)))
                .thenApply(results -> {
                    clock.observe(((OpResult.SetDataResult) results.get(1)).getStat());
                    return clock.now();
                });
    }

    /**
     * Sets the clock, and makes later reads see every write that has completed. A {@code sync} cannot do that, because a
     * deposed leader still answers it. For a client that only inspects, a missing namespace or right is not a failure.
     */
    public CompletableFuture<?> catchUp() {
        return context.lookOnly() ? Failures.succeeds(readServerTime(), Code.NONODE, Code.NOAUTH) : readServerTime();
    }
}
