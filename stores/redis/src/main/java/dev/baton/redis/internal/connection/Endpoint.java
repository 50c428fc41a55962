package dev.baton.redis.internal.connection;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.StoreException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.StoreUri.Address;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisURI;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One server's address and its current connection. It connects on demand, and drops a connection that is silent. */
public final class Endpoint {
    private static final long RECONNECT_SPACING = MILLISECONDS.toNanos(50);

    /** Receives an endpoint's events on the I/O thread. */
    public interface Listener {
        default void message(String channel, String message) {}

        /** A connection or a subscription has ended, so notifications may have been missed. */
        default void disconnected() {}
    }

    public final Address address;
    public final ServerClock clock;

    private final RedisRuntime runtime;
    private final RedisURI uri;
    private final Listener listener;
    private final @Nullable Consumer<ServerInfo> check;

    private @Nullable CompletableFuture<Connection> attempt;
    private long attemptedAt = System.nanoTime() - RECONNECT_SPACING;
    private @Nullable Connection connection;
    private boolean ready;
    private boolean failed;

    /**
     * @param settings gives the login, the TLS settings and the database
     * @param check sees the server's {@code INFO} on each new connection, and throws if the server must not be used
     */
    public Endpoint(
            RedisRuntime runtime,
            Address address,
            RedisURI settings,
            Listener listener,
            @Nullable Consumer<ServerInfo> check) {
        this.runtime = runtime;
        this.address = address;
        this.clock = new ServerClock(runtime.guard.time());
        this.listener = listener;
        this.check = runtime.context.lookOnly() ? null : check;
        this.uri = RedisURI.builder(settings)
                .withHost(address.host())
                .withPort(address.port())
                .build();
    }

    public int database() {
        return uri.getDatabase();
    }

    public static Address addressOf(RedisURI uri) {
        return new Address(uri.getHost(), uri.getPort());
    }

    /** Returns the connection if it is ready for use. */
    public @Nullable Connection connection() {
        return ready ? connection : null;
    }

    /** Returns the connection once it is ready, or the reason why this attempt failed. */
    public CompletableFuture<Connection> open() {
        if (attempt == null) {
            CompletableFuture<Connection> started = new CompletableFuture<>();
            attempt = started;
            runtime.schedule(attemptedAt + RECONNECT_SPACING - System.nanoTime(), () -> connect(started));
        }
        return attempt;
    }

    public <T> CompletableFuture<T> send(Connection.Command<T> command) {
        return open().thenCompose(opened -> opened.send(command));
    }

    private void connect(CompletableFuture<Connection> started) {
        if (started != attempt) {
            return;
        }
        attemptedAt = System.nanoTime();
        completedFuture(uri)
                .thenCompose(runtime::connect)
                .thenComposeAsync(lettuce -> checkServer(lettuce, started), runtime)
                .whenCompleteAsync((checked, error) -> finish(started, checked, error), runtime);
    }

    private CompletableFuture<Connection> checkServer(
            StatefulRedisPubSubConnection<String, String> lettuce, CompletableFuture<Connection> started) {
        if (started != attempt || !lettuce.isOpen()) {
            lettuce.closeAsync();
            throw closedByServer();
        }
        Connection fresh = new Connection(lettuce);
        connection = fresh;
        Events events = new Events(fresh);
        lettuce.addListener((RedisPubSubAdapter<String, String>) events);
        lettuce.addListener((RedisConnectionStateListener) events);
        if (check == null) {
            return completedFuture(fresh);
        }
        long sentAt = System.nanoTime();
        fresh.write(redis -> redis.time()).thenAccept(time -> clock.note(Reply.micros(time), sentAt));
        return ServerInfo.read(this, fresh).thenAccept(check).thenApply(passed -> fresh);
    }

    private void finish(CompletableFuture<Connection> started, Connection checked, @Nullable Throwable error) {
        if (started == attempt && error != null) {
            drop(Errors.explain(this, error));
        } else if (started == attempt) {
            ready = true;
            failed = false;
            started.complete(checked);
        }
    }

    private StoreException closedByServer() {
        return new StoreUnavailableException(this + " closed the connection");
    }

    /** Returns for how long this endpoint has been waiting for an answer or for a connection. */
    public long silentFor(long now) {
        if (connection != null) {
            return connection.silentFor(now);
        }
        return attempt == null ? 0 : now - attemptedAt;
    }

    /** Tells whether the last connection has failed, and no new one is ready yet. */
    public boolean hasFailed() {
        return failed;
    }

    public void dropIfSilent(long now) {
        if (silentFor(now) > runtime.timeout()) {
            drop(Errors.silent(this, runtime.timeout()));
        }
    }

    /** Fails all commands in progress. The next use connects again, and so resolves the host name again. */
    public void drop(StoreException reason) {
        CompletableFuture<Connection> ended = attempt;
        Connection old = connection;
        boolean wasReady = ready;
        attempt = null;
        connection = null;
        ready = false;
        failed = true;
        if (old != null) {
            old.close(reason);
        }
        if (ended != null) {
            ended.completeExceptionally(reason);
        }
        if (wasReady && !runtime.isClosed()) {
            listener.disconnected();
        }
    }

    @Override
    public String toString() {
        return "Redis at " + address;
    }

    private final class Events extends RedisPubSubAdapter<String, String> implements RedisConnectionStateListener {
        private final Connection source;

        Events(Connection source) {
            this.source = source;
        }

        @Override
        public void message(String channel, String message) {
            listener.message(channel, message);
        }

        @Override
        public void smessage(String channel, String message) {
            listener.message(channel, message);
        }

        @Override
        public void sunsubscribed(String channel, long remaining) {
            if (source.subscriptions.endedByServer(channel)) {
                listener.disconnected();
            }
        }

        @Override
        public void onRedisDisconnected(RedisChannelHandler<?, ?> lettuce) {
            if (source.equals(connection)) {
                drop(closedByServer());
            }
        }
    }
}
