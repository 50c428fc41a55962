package dev.baton.benchmarks;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.HdrHistogram.Histogram;

/** What some threads got done. */
final class Counts {
    /** The nanoseconds from each call until it held, those that ended after the round included. */
    final Histogram waits = new Histogram(2);

    /** The acquisitions that were released before the round's end. */
    long inTime;

    /** How often the shared counter was raised. */
    long updates;

    void add(Counts other) {
        waits.add(other.waits);
        inTime += other.inTime;
        updates += other.updates;
    }

    /** Returns one line, by which a worker process reports. */
    String encode() {
        ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES + waits.getNeededByteBufferCapacity());
        waits.encodeIntoByteBuffer(bytes.putLong(inTime).putLong(updates));
        return Base64.getEncoder().encodeToString(Arrays.copyOf(bytes.array(), bytes.position()));
    }

    static Counts decode(String line) {
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(line));
        Counts counts = new Counts();
        counts.inTime = bytes.getLong();
        counts.updates = bytes.getLong();
        counts.waits.add(Histogram.decodeFromByteBuffer(bytes, 0));
        return counts;
    }
}
