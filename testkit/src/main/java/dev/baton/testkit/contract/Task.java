package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.assertPending;
import static dev.baton.testkit.contract.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Runs a call on a new thread. */
final class Task<T> extends FutureTask<T> implements AutoCloseable {
    private final Thread thread;

    private Task(String threadName, Callable<T> call) {
        super(call);
        thread = new Thread(this, threadName);
        thread.setDaemon(true);
    }

    static <T> Task<T> start(String threadName, Callable<T> call) {
        Task<T> task = new Task<>(threadName, call);
        task.thread.start();
        return task;
    }

    /** Waits until the call blocks, and checks that it stays blocked for a short time. */
    Task<T> awaitBlocked() throws InterruptedException {
        eventually(() -> assertThat(thread.getState()).isNotIn(Thread.State.RUNNABLE, Thread.State.BLOCKED));
        assertPending(this);
        return this;
    }

    void interrupt() {
        thread.interrupt();
    }

    @Override
    public void close() {
        interrupt();
    }
}
