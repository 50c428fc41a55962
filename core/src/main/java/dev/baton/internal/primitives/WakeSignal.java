package dev.baton.internal.primitives;

import dev.baton.internal.engine.Engine;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Lets a thread sleep until someone rings, its time is up, or the client closes. */
final class WakeSignal implements AutoCloseable {
    private final Semaphore rings = new Semaphore(0);
    private final Engine engine;

    final Runnable ring = rings::release;

    WakeSignal(Engine engine) {
        this.engine = engine;
        engine.lifecycle().addCloseAction(ring);
    }

    /** Returns at once if it has rung since the last call, and throws if the client is closed. */
    void sleep(long nanos) throws InterruptedException {
        engine.lifecycle().checkOpen();
        if (rings.tryAcquire(nanos, TimeUnit.NANOSECONDS)) {
            rings.drainPermits();
        }
        engine.lifecycle().checkOpen();
    }

    @Override
    public void close() {
        engine.lifecycle().removeCloseAction(ring);
    }
}
