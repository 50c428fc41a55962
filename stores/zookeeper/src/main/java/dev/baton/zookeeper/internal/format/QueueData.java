package dev.baton.zookeeper.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The content of a queue's directory, fixed by the claim that created it: {@code CAPACITY NAME}. A claim with another
 * capacity is ignored, and its client withdraws it.
 */
public record QueueData(int capacity, String name) {

    public static QueueData of(Znode directory) {
        String[] fields = directory.text().split(" ", 2);
        return new QueueData(Integer.parseInt(fields[0]), fields[1]);
    }

    public byte[] bytes() {
        return (capacity + " " + name).getBytes(UTF_8);
    }
}
