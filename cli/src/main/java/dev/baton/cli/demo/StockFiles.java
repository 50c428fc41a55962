package dev.baton.cli.demo;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.HdrHistogram.Histogram;

/**
 * The shop's data, in two files that all processes share: the stock, and the orders. Orders are only appended, so
 * none is lost. They show what was really sold, even if the stock is wrong.
 */
final class StockFiles implements Closeable {
    private final Path ordersFile;
    private final FileChannel stock;
    private final FileChannel orders;

    StockFiles(Path directory, Mode mode) throws IOException {
        ordersFile = directory.resolve(mode + ".orders");
        stock = FileChannel.open(directory.resolve(mode + ".stock"), CREATE, READ, WRITE);
        orders = FileChannel.open(ordersFile, CREATE, APPEND);
    }

    /** Sells one unit, if any is left, by reading the stock and then writing it. Only a lock makes that safe. */
    boolean sell(long waitedNanos) throws IOException {
        int left = left();
        if (left <= 0) {
            return false;
        }
        orders.write(ByteBuffer.allocate(Long.BYTES).putLong(0, waitedNanos));
        setLeft(left - 1);
        return true;
    }

    int left() throws IOException {
        ByteBuffer left = ByteBuffer.allocate(Integer.BYTES);
        stock.read(left, 0);
        return left.getInt(0);
    }

    void setLeft(int left) throws IOException {
        stock.write(ByteBuffer.allocate(Integer.BYTES).putInt(0, left), 0);
    }

    long sold() throws IOException {
        return orders.size() / Long.BYTES;
    }

    /** Returns the time within which 99% of the orders had the lock. */
    long p99WaitNanos() throws IOException {
        Histogram waits = new Histogram(3);
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(ordersFile)))) {
            for (long i = sold(); i > 0; i--) {
                waits.recordValue(in.readLong());
            }
        }
        return waits.getValueAtPercentile(99);
    }

    @Override
    public void close() throws IOException {
        stock.close();
        orders.close();
    }
}
