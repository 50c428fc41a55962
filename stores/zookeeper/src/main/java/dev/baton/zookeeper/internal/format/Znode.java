package dev.baton.zookeeper.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** A znode as it was read. All of Baton's znodes hold text. */
public record Znode(String text, Stat stat) {

    public static Znode of(byte @Nullable [] data, Stat stat) {
        return new Znode(data == null ? "" : new String(data, UTF_8), stat);
    }
}
