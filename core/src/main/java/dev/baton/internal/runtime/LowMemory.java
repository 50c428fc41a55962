package dev.baton.internal.runtime;

import dev.baton.LossReason;
import dev.baton.support.Effects;
import java.util.concurrent.locks.LockSupport;

/**
 * Supports steps that must not be lost when another part of the application has filled the heap, such as a release. They
 * catch {@link OutOfMemoryError}, pause, and try again.
 */
public final class LowMemory {
    static final long PAUSE_NANOS = 10_000_000;

    private LowMemory() {}

    /** Loads the classes that are first needed when memory is short, because loading a class takes memory too. */
    static void prepare() {
        LockSupport.parkNanos(0);
        Effects.runSafely(LossReason::values);
    }

    /** Runs a step that is safe to repeat, until there is enough memory for it. */
    public static void retry(Runnable step) {
        while (true) {
            try {
                step.run();
                return;
            } catch (OutOfMemoryError e) {
                pause();
            }
        }
    }

    /** Waits a moment, without allocating. */
    public static void pause() {
        LockSupport.parkNanos(PAUSE_NANOS);
    }
}
