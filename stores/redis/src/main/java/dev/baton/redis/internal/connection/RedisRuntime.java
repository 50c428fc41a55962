package dev.baton.redis.internal.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.spi.StoreContext;
import dev.baton.support.Effects;
import dev.baton.support.PeriodicTask;
import dev.baton.support.Threads;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.ThreadFactoryProvider;
import io.lettuce.core.resource.Transports;
import io.netty.channel.EventLoopGroup;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timer;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;

/** What all parts of one open store share: its settings, its Lettuce client, and the I/O thread that they run on. */
public final class RedisRuntime implements Executor {
    private static final ThreadFactory THREADS = Threads.daemons("redis");
    private static final long STALL_CHECK_PERIOD = MILLISECONDS.toNanos(50);

    public final StoreContext context;
    public final Guard guard;

    /** The JVM clears all soft references before it throws an {@link OutOfMemoryError} on any thread. */
    private final SoftReference<Object> memoryWitness = new SoftReference<>(new Object());

    /** Its thread wakes at every tick, and none of its tasks is urgent. */
    private final Timer timer = new HashedWheelTimer(THREADS, 250, MILLISECONDS);

    private final EventLoopGroup loop;
    private final Sockets sockets;
    private final CompletableFuture<RedisClient> client;
    private final PeriodicTask nameCheck;
    private final List<Runnable> closeActions = new CopyOnWriteArrayList<>();
    private long startupTimeout = SECONDS.toNanos(8);
    private long stallCheckedAt;
    private volatile boolean starting = true;
    private volatile boolean closed;

    public RedisRuntime(StoreContext context, Guard guard, ClientSettings settings) {
        this.context = context;
        this.guard = guard;
        ThreadFactoryProvider threads = pool -> THREADS;
        DefaultEventLoopGroupProvider loops = new DefaultEventLoopGroupProvider(1, threads);
        loop = loops.allocate(Transports.eventLoopGroupClass());
        sockets = new Sockets(settings.customizer());
        // Netty fills thread-local variables. On an application's thread, they would keep the class loader alive.
        client = CompletableFuture.supplyAsync(() -> newClient(settings, loops), loop);
        execute(() -> {
            stallCheckedAt = System.nanoTime();
            watchForStalls();
        });
        nameCheck =
                PeriodicTask.every(Duration.ofSeconds(1), this::scheduleOnTimerThread, sockets::closeIfNameHasMoved);
    }

    private RedisClient newClient(ClientSettings settings, DefaultEventLoopGroupProvider loops) {
        RedisClient lettuce = RedisClient.create(settings.newResources()
                .nettyCustomizer(sockets)
                .eventLoopGroupProvider(loops)
                .eventExecutorGroup(loop)
                .timer(timer)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .build());
        // Endpoints reconnect and time out by themselves. Lettuce would resend commands, and stay with a silent server.
        lettuce.setOptions(ClientOptions.copyOf(settings.options())
                .mutate()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .requestQueueSize(Integer.MAX_VALUE)
                .timeoutOptions(TimeoutOptions.create())
                .build());
        return lettuce;
    }

    private void scheduleOnTimerThread(long nanos, Runnable task) {
        try {
            timer.newTimeout(timeout -> task.run(), nanos, NANOSECONDS);
        } catch (IllegalStateException stopped) {
            throw new RejectedExecutionException(stopped);
        }
    }

    /** Tells whether the I/O thread has died, or the heap has been full, so that no state can be trusted any more. */
    public boolean mayBeDamaged() {
        return memoryWitness.get() == null || loop.next().isShuttingDown();
    }

    /** Returns how many nanoseconds to wait for a server. */
    public long timeout() {
        return Math.max(context.requestTimeout().toNanos(), starting ? extendStartupByStall() : 0);
    }

    /** A JVM's first connection loads Netty and TLS on the I/O thread. That time does not count against the server. */
    private long extendStartupByStall() {
        long now = System.nanoTime();
        startupTimeout += Math.max(0, now - stallCheckedAt - 2 * STALL_CHECK_PERIOD);
        stallCheckedAt = now;
        return startupTimeout;
    }

    private void watchForStalls() {
        if (starting) {
            extendStartupByStall();
            schedule(STALL_CHECK_PERIOD, this::watchForStalls);
        }
    }

    public void startupEnded() {
        starting = false;
    }

    CompletableFuture<StatefulRedisPubSubConnection<String, String>> connect(RedisURI server) {
        // The endpoint gives up first. This limit only ends an attempt that it has abandoned.
        Duration limit = Duration.ofNanos(8 * timeout());
        RedisURI uri = RedisURI.builder(server).withTimeout(limit).build();
        return client.thenCompose(lettuce -> lettuce.connectPubSubAsync(StringCodec.UTF8, uri));
    }

    /** Runs a task on the I/O thread, unless that thread has ended. */
    @Override
    public void execute(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException ended) {
            // Closing has already failed the work that the task was for.
        }
    }

    /** Runs a task on the I/O thread after a delay. Call this method on that thread. */
    public void schedule(long nanos, Runnable task) {
        if (!closed) {
            loop.schedule(task, nanos, NANOSECONDS);
        }
    }

    public void repeat(long nanos, Runnable task) {
        PeriodicTask.every(Duration.ofNanos(nanos), PeriodicTask.Timer.on(loop), () -> {
            memoryWitness.get(); // The JVM also clears a soft reference that is not used.
            task.run();
        });
    }

    public boolean isClosed() {
        return closed;
    }

    public void onClose(Runnable action) {
        closeActions.add(action);
    }

    /** May be called again, which finishes the work of a call that ran out of memory. */
    public void close() {
        closed = true;
        nameCheck.close();
        execute(() -> {
            closeActions.forEach(action -> Effects.runSafely(action));
            client.thenCompose(
                            lettuce -> lettuce.shutdownAsync(0, 1, SECONDS).thenRun(lettuce.getResources()::shutdown))
                    .whenComplete((done, error) -> loop.shutdownGracefully(0, 1, SECONDS));
        });
        if (!loop.next().inEventLoop()) {
            loop.terminationFuture().awaitUninterruptibly(1, SECONDS);
            sockets.closeForcibly();
        }
        timer.stop();
    }
}
