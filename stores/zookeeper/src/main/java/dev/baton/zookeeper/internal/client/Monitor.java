package dev.baton.zookeeper.internal.client;

import dev.baton.support.Effects;
import java.util.concurrent.locks.ReentrantLock;

/** The one lock that guards the state of a store. The engine's code runs only after it has been released. */
public final class Monitor {
    private final ReentrantLock lock = new ReentrantLock();
    private final Effects afterwards = new Effects();

    /** Runs a step under the lock. A step that is started inside another one runs after it, so steps never nest. */
    public void run(Runnable step) {
        if (lock.isHeldByCurrentThread()) {
            outside(() -> run(step));
            return;
        }
        lock.lock();
        try {
            step.run();
        } finally {
            Runnable due;
            try {
                due = afterwards.take();
            } finally {
                lock.unlock();
            }
            due.run();
        }
    }

    /** Runs the task as soon as this thread has released the lock, which it must hold now. */
    public void outside(Runnable task) {
        afterwards.add(task);
    }
}
