package dev.baton.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Moves one direction of a connection. The reading thread writes straight through while nothing is held. Otherwise it
 * queues each piece with the time it is due and reads on, and a second thread delivers: so delays overlap.
 */
final class StreamRelay {
    /** Past this the sender is made to wait, as a full TCP window would. */
    private static final int MAX_HELD_BYTES = 16 << 20;

    private final Socket source;
    private final Socket sink;
    private final LongSupplier delayNanos;
    private final Runnable onEnd;

    // Object.wait rounds up to milliseconds; a Condition does not.
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    /** A piece stays here until it has been written, so that the reader cannot overtake it. */
    private final Queue<Piece> held = new ArrayDeque<>();

    private final AtomicLong heldBytes = new AtomicLong();
    private boolean stalled;
    private boolean abandoned;
    private boolean delivererStarted;

    /** Some bytes, or with none the end of the stream. */
    private static final class Piece {
        final byte[] bytes;
        final long dueNanos;

        Piece(byte[] bytes, long dueNanos) {
            this.bytes = bytes;
            this.dueNanos = dueNanos;
        }
    }

    StreamRelay(Socket source, Socket sink, LongSupplier delayNanos, Runnable onEnd) {
        this.source = source;
        this.sink = sink;
        this.delayNanos = delayNanos;
        this.onEnd = onEnd;
    }

    static void spawn(String role, Runnable body) {
        Thread thread = new Thread(body, "fault-proxy-" + role);
        thread.setDaemon(true);
        thread.start();
    }

    void start(UnaryOperator<byte[]> filter) {
        spawn("read", () -> read(filter));
    }

    void setStalled(boolean value) {
        change(() -> stalled = value);
    }

    void abandon() {
        change(() -> abandoned = true);
    }

    long heldBytes() {
        return heldBytes.get();
    }

    private void read(UnaryOperator<byte[]> filter) {
        byte[] buffer = new byte[64 << 10];
        try {
            InputStream in = source.getInputStream();
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                byte[] bytes = filter.apply(Arrays.copyOf(buffer, count));
                if (bytes.length > 0) {
                    forward(bytes);
                }
            }
        } catch (IOException e) {
            // A reset ends the stream as a close does: after what was sent before it.
        }
        forward(new byte[0]);
    }

    private void forward(byte[] bytes) {
        if (!hold(bytes)) {
            write(bytes);
        }
    }

    /** Returns false if nothing keeps the bytes from being written at once. */
    private boolean hold(byte[] bytes) {
        long delay = delayNanos.getAsLong();
        lock.lock();
        try {
            if (delay == 0 && !stalled && held.isEmpty()) {
                return false;
            }
            held.add(new Piece(bytes, System.nanoTime() + delay));
            heldBytes.addAndGet(bytes.length);
            if (!delivererStarted) {
                delivererStarted = true;
                spawn("deliver", this::deliver);
            }
            if (held.size() == 1) {
                changed.signalAll();
            }
            while (heldBytes.get() > MAX_HELD_BYTES && !abandoned) {
                changed.awaitUninterruptibly();
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void deliver() {
        for (Piece piece = awaitDue(); piece != null; piece = awaitDue()) {
            write(piece.bytes);
            change(() -> heldBytes.addAndGet(-held.remove().bytes.length));
        }
    }

    private @Nullable Piece awaitDue() {
        lock.lock();
        try {
            while (!abandoned) {
                Piece next = stalled ? null : held.peek();
                long wait = next == null ? Long.MAX_VALUE : next.dueNanos - System.nanoTime();
                if (wait <= 0) {
                    return next;
                }
                changed.awaitNanos(wait);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            lock.unlock();
        }
        return null;
    }

    private void write(byte[] bytes) {
        try {
            if (bytes.length == 0) {
                sink.shutdownOutput();
            } else {
                sink.getOutputStream().write(bytes);
            }
        } catch (IOException e) {
            // The receiver has gone, but what it sent before may still be on its way in the other direction.
        }
        if (bytes.length == 0) {
            onEnd.run();
        }
    }

    private void change(Runnable update) {
        lock.lock();
        try {
            update.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
