package dev.baton.torture.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.BatonListener;
import dev.baton.LockKind;
import dev.baton.LossReason;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The ways in which the application around Baton misbehaves: a listener or a log that blocks, and a full heap. */
final class HostFaults implements BatonListener {
    private static final long POLL_NANOS = 10_000_000;
    private static final int SMALLEST_BLOCK = 16;
    private static final Duration TIME_TO_STOP_RECORDING = Duration.ofMillis(200);

    private final List<byte[]> filler = new ArrayList<>(100_000);
    private volatile boolean listenerBlocked;
    private volatile boolean logBlocked;
    private volatile boolean heapFull;
    private volatile boolean heapWasFull;

    /** Sends the log, which goes to standard error, through a stream that can block. */
    void interceptLog() {
        FilterOutputStream blocking = new FilterOutputStream(System.err) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                waitWhile(() -> logBlocked);
                out.write(bytes, offset, length);
            }
        };
        System.setErr(new PrintStream(blocking, true, UTF_8));
    }

    void blockListener() {
        listenerBlocked = true;
    }

    void blockLog() {
        logBlocked = true;
    }

    void unblock() {
        listenerBlocked = false;
        logBlocked = false;
    }

    /** Tells whether the only fault is one that must cost no hold. */
    boolean isBlocked() {
        return listenerBlocked || logBlocked;
    }

    /** Takes all free memory for this long, and then lets it go. */
    void fillHeap(Duration length) {
        heapFull = true;
        heapWasFull = true;
        LockSupport.parkNanos(TIME_TO_STOP_RECORDING.toNanos());
        long end = System.nanoTime() + length.toNanos();
        for (int size = 1 << 20; System.nanoTime() - end < 0; ) {
            try {
                filler.add(new byte[size]);
            } catch (OutOfMemoryError full) {
                // Each failure costs a full collection, so a heap that is already full is tried less often.
                LockSupport.parkNanos(size == SMALLEST_BLOCK ? 20 * POLL_NANOS : 0);
                size = Math.max(SMALLEST_BLOCK, size / 16);
            }
        }
        filler.clear();
        heapFull = false;
    }

    /** The history must be complete, so the code that records it waits until there is memory again. */
    void awaitMemory() {
        while (heapFull) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** Tells whether an error comes from a heap that this class has filled. */
    boolean caused(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                return heapWasFull;
            }
        }
        return false;
    }

    @Override
    public void acquired(String name, LockKind kind, Duration waited) {
        onEvent();
    }

    @Override
    public void released(String name, LockKind kind, Duration held) {
        onEvent();
    }

    @Override
    public void lost(String name, LockKind kind, Duration held, LossReason reason) {
        onEvent();
    }

    private void onEvent() {
        waitWhile(() -> listenerBlocked);
        if (logBlocked) {
            throw new IllegalStateException("This failure gives Baton something to write to the blocked log");
        }
    }

    private static void waitWhile(BooleanSupplier blocked) {
        while (blocked.getAsBoolean()) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }
}
