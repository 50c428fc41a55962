package dev.baton.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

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

/** The way to one server. It connects when it is needed, and drops a connection that has gone silent. */
final class Link {
    private static final long RECONNECT_SPACING = MILLISECONDS.toNanos(50);

    /** What a link tells its user, on the I/O thread. */
    interface Listener {
        void message(String channel, String message);

        /** A connection or a subscription has ended, so notifications may have been missed. */
        void disrupted(Link link);
    }

    final Address address;

    private final Session session;
    private final RedisURI uri;
    private final Listener listener;
    private final @Nullable Consumer<ServerInfo> vetting;
    private @Nullable CompletableFuture<Wire> attempt;
    private long attemptedAt = System.nanoTime() - RECONNECT_SPACING;
    private @Nullable Wire wire;
    private boolean vetted;
    private boolean failed;
    private long clockMicros;
    private long clockReadAt = System.nanoTime();

    /** {@code vetting} sees the server's {@code INFO} on each new connection, and throws if that must not be used. */
    Link(Session session, RedisURI uri, Listener listener, @Nullable Consumer<ServerInfo> vetting) {
        this.session = session;
        this.uri = uri;
        this.address = new Address(uri.getHost(), uri.getPort());
        this.listener = listener;
        this.vetting = session.context.lookOnly() ? null : vetting;
    }

    /** Returns the settings of {@code like} (login, TLS and database) for another address. */
    static RedisURI uriOf(Address address, RedisURI like) {
        RedisURI uri = RedisURI.Builder.redis(address.host(), address.port())
                .withSsl(like)
                .withAuthentication(like)
                .withDatabase(like.getDatabase())
                .build();
        uri.setClientName(like.getClientName());
        return uri;
    }

    /** Returns the connection if it is ready for use. */
    @Nullable
    Wire wire() {
        return vetted ? wire : null;
    }

    /** Returns the connection once it is ready, or else why this attempt failed. */
    CompletableFuture<Wire> open() {
        if (attempt == null) {
            CompletableFuture<Wire> started = new CompletableFuture<>();
            attempt = started;
            session.after(attemptedAt + RECONNECT_SPACING - System.nanoTime(), () -> connect(started));
        }
        return attempt;
    }

    <T> CompletableFuture<T> ask(Wire.Request<T> request) {
        return open().thenCompose(ready -> ready.send(request));
    }

    private void connect(CompletableFuture<Wire> started) {
        if (started != attempt) {
            return;
        }
        attemptedAt = System.nanoTime();
        CompletableFuture.completedFuture(uri)
                .thenCompose(session::connect)
                .thenComposeAsync(connection -> adopt(connection, started), session)
                .whenCompleteAsync(
                        (ready, error) -> {
                            if (started == attempt && error != null) {
                                drop(Errors.explain(this, error));
                            } else if (started == attempt) {
                                vetted = true;
                                failed = false;
                                started.complete(ready);
                            }
                        },
                        session);
    }

    private CompletableFuture<Wire> adopt(
            StatefulRedisPubSubConnection<String, String> connection, CompletableFuture<Wire> started) {
        if (started != attempt || !connection.isOpen()) {
            connection.closeAsync();
            throw hungUp();
        }
        Wire fresh = new Wire(connection);
        wire = fresh;
        Events events = new Events(fresh);
        connection.addListener((RedisPubSubAdapter<String, String>) events);
        connection.addListener((RedisConnectionStateListener) events);
        Consumer<ServerInfo> check = vetting;
        if (check == null) {
            return CompletableFuture.completedFuture(fresh);
        }
        fresh.write(redis -> redis.time()).thenAccept(time -> noteClock(Row.micros(time)));
        return fresh.send(redis -> redis.info()).thenApply(info -> {
            check.accept(ServerInfo.parse(this, info));
            return fresh;
        });
    }

    private StoreException hungUp() {
        return new StoreUnavailableException(this + " closed the connection");
    }

    /** Returns for how long the server has kept this link waiting, for an answer or for a connection. */
    long silentFor(long now) {
        if (wire != null) {
            return wire.silentFor(now);
        }
        return attempt == null ? 0 : now - attemptedAt;
    }

    /** Notes the server's time from a reply that has just come. */
    void noteClock(long micros) {
        clockMicros = micros;
        clockReadAt = System.nanoTime();
    }

    /** Returns a time that the server's clock had reached at this moment of {@link System#nanoTime}. */
    long clockAt(long moment) {
        return clockMicros + NANOSECONDS.toMicros(moment - clockReadAt);
    }

    boolean hasFailed() {
        return failed;
    }

    void dropIfSilent(long now) {
        if (silentFor(now) > session.patience()) {
            drop(Errors.silent(this, session.patience()));
        }
    }

    /** Fails whatever is under way. The next use connects afresh, and so resolves the host name again. */
    void drop(StoreException reason) {
        CompletableFuture<Wire> ended = attempt;
        Wire old = wire;
        boolean wasInUse = vetted;
        attempt = null;
        wire = null;
        vetted = false;
        failed = true;
        if (old != null) {
            old.close(reason);
        }
        if (ended != null) {
            ended.completeExceptionally(reason);
        }
        if (wasInUse && !session.isClosed()) {
            listener.disrupted(this);
        }
    }

    @Override
    public String toString() {
        return "Redis at " + address;
    }

    private final class Events extends RedisPubSubAdapter<String, String> implements RedisConnectionStateListener {
        private final Wire source;

        Events(Wire source) {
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
            if (source.subscriptions.ended(channel)) {
                listener.disrupted(Link.this);
            }
        }

        @Override
        public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
            if (source.equals(wire)) {
                drop(hungUp());
            }
        }
    }
}
