package dev.baton.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.spi.StoreContext;
import dev.baton.support.Threads;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.ThreadFactoryProvider;
import io.lettuce.core.resource.Transports;
import io.netty.channel.EventLoopGroup;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;

/** What the parts of one opened store share: its settings, its Lettuce client, and the one thread that they all run on. */
final class Session implements Executor {
    private static final ThreadFactory THREADS = Threads.daemons("redis");
    private static final long OPENING_PATIENCE = SECONDS.toNanos(8);
    private static final long PULSE = MILLISECONDS.toNanos(50);

    final StoreContext context;
    final Guard guard;

    private final Timer timer = new HashedWheelTimer(THREADS);
    private final EventLoopGroup loop;
    private final RedisClient client;
    private final List<Runnable> closeActions = new CopyOnWriteArrayList<>();
    private volatile boolean opening = true;
    private long openingPatience = OPENING_PATIENCE;
    private volatile boolean closed;

    Session(StoreContext context, Guard guard, ClientSettings settings) {
        this.context = context;
        this.guard = guard;
        ThreadFactoryProvider threads = pool -> THREADS;
        DefaultEventLoopGroupProvider loops = new DefaultEventLoopGroupProvider(1, threads);
        loop = loops.allocate(Transports.eventLoopGroupClass());
        client = RedisClient.create(settings.resources()
                .apply(ClientResources.builder())
                .eventLoopGroupProvider(loops)
                .eventExecutorGroup(loop)
                .timer(timer)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .build());
        // Links reconnect and time out by themselves. Lettuce would replay commands, and would stay with a silent
        // server.
        client.setOptions(ClientOptions.copyOf(settings.options())
                .mutate()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .requestQueueSize(Integer.MAX_VALUE)
                .timeoutOptions(TimeoutOptions.create())
                .build());
        execute(() -> discountStalls(System.nanoTime()));
    }

    /** Returns how long, in nanoseconds, to wait for a server. */
    long patience() {
        return Math.max(context.requestTimeout().toNanos(), opening ? openingPatience : 0);
    }

    /** A JVM's first connection loads Netty and TLS on the I/O thread. That time is not held against the server. */
    private void discountStalls(long dueAt) {
        long now = System.nanoTime();
        openingPatience += Math.max(0, now - dueAt - PULSE);
        if (opening) {
            after(PULSE, () -> discountStalls(now + PULSE));
        }
    }

    void opened() {
        opening = false;
    }

    CompletableFuture<StatefulRedisPubSubConnection<String, String>> connect(RedisURI server) {
        // The link gives up first. This limit only ends an attempt that it has abandoned.
        RedisURI uri = RedisURI.builder(server)
                .withTimeout(Duration.ofNanos(8 * patience()))
                .build();
        return client.connectPubSubAsync(StringCodec.UTF8, uri).toCompletableFuture();
    }

    /** Runs a task on the I/O thread, unless that has ended. */
    @Override
    public void execute(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException ended) {
            // Closing has failed whatever the task was for.
        }
    }

    /** Like {@link #execute}, after a delay. Call it on the I/O thread. */
    void after(long nanos, Runnable task) {
        if (!closed) {
            loop.schedule(task, nanos, NANOSECONDS);
        }
    }

    void every(long nanos, Runnable task) {
        loop.scheduleWithFixedDelay(task, nanos, nanos, NANOSECONDS);
    }

    boolean isClosed() {
        return closed;
    }

    void onClose(Runnable action) {
        closeActions.add(action);
    }

    void close() {
        if (closed) {
            return;
        }
        closed = true;
        execute(() -> {
            closeActions.forEach(Runnable::run);
            client.shutdownAsync(0, 1, SECONDS).whenComplete((done, error) -> loop.shutdownGracefully(0, 1, SECONDS));
        });
        if (!loop.next().inEventLoop()) {
            loop.terminationFuture().awaitUninterruptibly(1, SECONDS);
        }
        timer.stop();
        client.getResources().shutdown();
    }
}
