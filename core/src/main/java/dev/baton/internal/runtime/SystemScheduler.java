package dev.baton.internal.runtime;

import dev.baton.support.Effects;
import dev.baton.support.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The real clocks, one timer thread, and a pool of workers that exist only while there is work. */
public final class SystemScheduler implements Scheduler {
    private final TimerThread timer = new TimerThread();
    private final WorkerPool workers = new WorkerPool(timer::schedule);
    private final @Nullable Executor userExecutor;
    private volatile @Nullable Thread exitHook;

    public SystemScheduler(@Nullable Executor userExecutor) {
        this.userExecutor = userExecutor;
    }

    @Override
    public Moment now() {
        return new Moment(System.nanoTime(), System.currentTimeMillis());
    }

    @Override
    public Future<?> schedule(long delayNanos, Runnable task) {
        return timer.schedule(delayNanos, task);
    }

    /** Even the user's executor is called from a worker, because it may block or run the task on the calling thread. */
    @Override
    public void execute(Runnable task) {
        Executor executor = userExecutor;
        workers.execute(executor == null ? task : () -> handOver(executor, task));
    }

    /** A task that the executor rejects runs here, since it may have to release a lock. */
    private static void handOver(Executor executor, Runnable task) {
        try {
            executor.execute(() -> Effects.runSafely(task));
        } catch (RuntimeException rejected) {
            task.run();
        }
    }

    @Override
    public void alert(Runnable task) {
        workers.execute(task);
    }

    @Override
    public boolean onExit(Runnable action) {
        Thread hook = Threads.daemons("exit").newThread(action);
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            return false;
        }
        exitHook = hook;
        return true;
    }

    @Override
    public void close() {
        timer.close();
        workers.close();
        Thread hook = exitHook;
        try {
            if (hook != null) {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
        } catch (IllegalStateException exiting) {
            // The hook is running already, and finds nothing left to do.
        }
    }
}
