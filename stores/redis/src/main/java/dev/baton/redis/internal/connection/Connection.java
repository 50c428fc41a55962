package dev.baton.redis.internal.connection;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.baton.StoreException;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.StatefulRedisConnectionImpl;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.pubsub.api.async.RedisPubSubAsyncCommands;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One TCP connection. Commands and notifications share it, so a client that gets answers has missed no notification. */
public final class Connection {
    /** A flush costs both sides about this long, so it gains nothing to flush more often. */
    private static final long FLUSH_SPACING = MICROSECONDS.toNanos(250);

    private static final int MAX_WINDOW = 16;

    /** One command to Lettuce. */
    public interface Command<T> extends Function<RedisPubSubAsyncCommands<String, String>, RedisFuture<T>> {}

    private static final class Pending<T> extends CompletableFuture<T> {
        boolean endsFlush;
        long flushedAt;
    }

    public final Subscriptions subscriptions;

    private final StatefulRedisPubSubConnection<String, String> lettuce;
    private final Deque<Pending<?>> pending = new ArrayDeque<>();
    private int flushesInFlight;
    private long fastestRoundTrip = Long.MAX_VALUE;
    private int window = 1;
    private long waitingSince;
    private @Nullable StoreException closeReason;

    Connection(StatefulRedisPubSubConnection<String, String> lettuce) {
        this.lettuce = lettuce;
        lettuce.setAutoFlushCommands(false);
        // Only RESP3 lets a connection that has subscribed run commands too.
        boolean resp3 = lettuce instanceof StatefulRedisConnectionImpl<?, ?> known
                && known.getConnectionState().getNegotiatedProtocolVersion() == ProtocolVersion.RESP3;
        this.subscriptions = new Subscriptions(this, resp3);
    }

    /** Buffers a command until the next {@link #flush}. */
    public <T> CompletableFuture<T> write(Command<T> command) {
        if (closeReason != null) {
            return CompletableFuture.failedFuture(closeReason);
        } else if (pending.isEmpty()) {
            waitingSince = System.nanoTime();
        }
        Pending<T> reply = new Pending<>();
        pending.add(reply);
        command.apply(lettuce.async()).whenComplete((value, error) -> answered(reply, value, error));
        return reply;
    }

    public void flush() {
        lettuce.flushCommands();
    }

    /** Flushes commands that end with a batch. Only such a flush counts for {@link #hasRoom}. */
    public void flushBatches() {
        Pending<?> last = pending.peekLast();
        if (last != null && !last.endsFlush) {
            last.endsFlush = true;
            last.flushedAt = System.nanoTime();
            flushesInFlight++;
            flush();
        }
    }

    public <T> CompletableFuture<T> send(Command<T> command) {
        CompletableFuture<T> reply = write(command);
        flush();
        return reply;
    }

    private <T> void answered(Pending<T> reply, T value, @Nullable Throwable error) {
        if (!pending.remove(reply)) {
            return;
        }
        waitingSince = System.nanoTime();
        if (reply.endsFlush) {
            flushesInFlight--;
            fastestRoundTrip = Math.min(fastestRoundTrip, waitingSince - reply.flushedAt);
            window = (int) Math.min(MAX_WINDOW, 1 + fastestRoundTrip / FLUSH_SPACING);
        }
        if (error == null) {
            reply.complete(value);
        } else {
            reply.completeExceptionally(error);
        }
    }

    /**
     * Tells whether to send a batch now, or to let it grow until the next reply. A near server has one flush in flight
     * at a time. A distant one has more, so that operations do not wait long. A full batch cannot grow, so it has extra room.
     */
    public boolean hasRoom(boolean forFullBatch) {
        return flushesInFlight < window + (forFullBatch ? 2 : 0);
    }

    /** Returns for how long the server has owed an answer without giving any. */
    long silentFor(long now) {
        return pending.isEmpty() ? 0 : now - waitingSince;
    }

    void close(StoreException reason) {
        closeReason = reason;
        List<Pending<?>> unanswered = List.copyOf(pending);
        pending.clear();
        lettuce.closeAsync();
        unanswered.forEach(reply -> reply.completeExceptionally(reason));
    }
}
