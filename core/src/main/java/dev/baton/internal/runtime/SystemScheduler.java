package dev.baton.internal.runtime;

import dev.baton.support.Threads;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real clocks, one timer thread, and two small pools whose threads exist only while there is work. */
public final class SystemScheduler implements Scheduler {
    private static final Logger log = LoggerFactory.getLogger(SystemScheduler.class);

    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Threads.daemons("timer"), new ThreadPoolExecutor.DiscardPolicy());
    private final ThreadPoolExecutor workers = pool("worker", 8);
    private final ThreadPoolExecutor alerts = pool("loss", 4);

    public SystemScheduler() {
        timer.setRemoveOnCancelPolicy(true);
    }

    private static ThreadPoolExecutor pool(String role, int threads) {
        // After close, what is still owed to a user runs on the thread that asks for it.
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Threads.daemons(role),
                (task, closed) -> task.run());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    @Override
    public Moment now() {
        return new Moment(System.nanoTime(), System.currentTimeMillis());
    }

    @Override
    public Future<?> schedule(long delayNanos, Runnable task) {
        return timer.schedule(logged(task), delayNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void execute(Runnable task) {
        workers.execute(logged(task));
    }

    @Override
    public void alert(Runnable callback) {
        alerts.execute(logged(callback));
    }

    private static Runnable logged(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                log.error("A callback or background task failed", e);
            }
        };
    }

    @Override
    public void close() {
        timer.shutdownNow();
        workers.shutdown();
        alerts.shutdown();
    }
}
