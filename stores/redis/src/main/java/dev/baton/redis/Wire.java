package dev.baton.redis;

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
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection, from its opening to its end. Commands and notifications share it, so that a client which gets answers
 * has missed no notification.
 */
final class Wire {
    /** A flush costs both sides about this much, so sending more often than this gains nothing. */
    private static final long FLUSH_SPACING = TimeUnit.MICROSECONDS.toNanos(250);

    private static final int MAX_WINDOW = 16;

    /** One command to Lettuce. */
    interface Request<T> extends Function<RedisPubSubAsyncCommands<String, String>, RedisFuture<T>> {}

    private static final class Pending<T> {
        final CompletableFuture<T> reply = new CompletableFuture<>();
        boolean endsFlush;
        long flushedAt;
    }

    final Subscriptions subscriptions = new Subscriptions(this);

    private final StatefulRedisPubSubConnection<String, String> connection;
    private final Deque<Pending<?>> pending = new ArrayDeque<>();
    private int flushesInFlight;
    private long fastestRoundTrip = Long.MAX_VALUE;
    private int window = 1;
    private long waitingSince;
    private @Nullable StoreException end;

    Wire(StatefulRedisPubSubConnection<String, String> connection) {
        this.connection = connection;
        connection.setAutoFlushCommands(false);
    }

    /** Only RESP3 lets a connection that has subscribed run commands too. */
    boolean canSubscribe() {
        return connection instanceof StatefulRedisConnectionImpl<?, ?> known
                && known.getConnectionState().getNegotiatedProtocolVersion() == ProtocolVersion.RESP3;
    }

    /** Buffers a command until the next {@link #flush}. */
    <T> CompletableFuture<T> write(Request<T> request) {
        if (end != null) {
            return CompletableFuture.failedFuture(end);
        }
        if (pending.isEmpty()) {
            waitingSince = System.nanoTime();
        }
        Pending<T> command = new Pending<>();
        pending.add(command);
        request.apply(connection.async()).whenComplete((value, error) -> answered(command, value, error));
        return command.reply;
    }

    void flush() {
        connection.flushCommands();
    }

    /** Flushes what ends with a batch. Only that takes up {@linkplain #hasRoom room}, as only its reply sends the next. */
    void flushBatches() {
        Pending<?> last = pending.peekLast();
        if (last != null && !last.endsFlush) {
            last.endsFlush = true;
            last.flushedAt = System.nanoTime();
            flushesInFlight++;
            flush();
        }
    }

    <T> CompletableFuture<T> send(Request<T> request) {
        CompletableFuture<T> reply = write(request);
        flush();
        return reply;
    }

    private <T> void answered(Pending<T> command, T value, @Nullable Throwable error) {
        if (!pending.remove(command)) {
            return;
        }
        waitingSince = System.nanoTime();
        if (command.endsFlush) {
            flushesInFlight--;
            fastestRoundTrip = Math.min(fastestRoundTrip, waitingSince - command.flushedAt);
            window = (int) Math.min(MAX_WINDOW, 1 + fastestRoundTrip / FLUSH_SPACING);
        }
        if (error == null) {
            command.reply.complete(value);
        } else {
            command.reply.completeExceptionally(error);
        }
    }

    /**
     * Tells whether to send now, or to let a batch grow until the next reply. To a near server one flush is in flight at
     * a time; to a distant one, as many as keep the wait for a turn short. A full batch has nothing to wait for.
     */
    boolean hasRoom(boolean forFullBatch) {
        return flushesInFlight < window + (forFullBatch ? 2 : 0);
    }

    /** Returns for how long the server has owed an answer without giving any. */
    long silentFor(long now) {
        return pending.isEmpty() ? 0 : now - waitingSince;
    }

    void close(StoreException reason) {
        end = reason;
        List<Pending<?>> unanswered = List.copyOf(pending);
        pending.clear();
        connection.closeAsync();
        unanswered.forEach(command -> command.reply.completeExceptionally(reason));
    }
}
