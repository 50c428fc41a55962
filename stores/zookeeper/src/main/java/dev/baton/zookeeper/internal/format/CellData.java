package dev.baton.zookeeper.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The content of a cell's znode: {@code KEEP VALUE KEY}.
 *
 * @param expires the time of the last write plus KEEP milliseconds; never if KEEP is -1
 */
public record CellData(String key, String value, Instant expires) {
    private static final long FOR_EVER = -1;

    public static CellData of(Znode node) {
        String[] fields = node.text().split(" ", 3);
        long keep = Long.parseLong(fields[0]);
        return new CellData(
                fields[2],
                fields[1],
                keep == FOR_EVER
                        ? Instant.MAX
                        : Instant.ofEpochMilli(node.stat().getMtime() + keep));
    }

    public static byte[] bytes(String key, String value, @Nullable Duration keep) {
        return ((keep == null ? FOR_EVER : keep.toMillis()) + " " + value + " " + key).getBytes(UTF_8);
    }

    public boolean isLiveAt(Instant now) {
        return now.isBefore(expires);
    }
}
