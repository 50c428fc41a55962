package dev.baton.redis.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.cluster.SlotHash;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * The keys of a namespace. Each key is a bucket of names, and one call of the script uses only one bucket. So no name
 * becomes part of a hash tag, and a slot can move between any two calls.
 */
public record KeyLayout(List<String> keys) {
    private static final int CLUSTER_BUCKETS = 64;

    /** With one primary, a single bucket lets all concurrent operations share a call. */
    static KeyLayout single(String namespace) {
        return new KeyLayout(List.of("baton:{" + namespace + "}"));
    }

    /** The buckets' slots are evenly spaced, so each shard has buckets in proportion to its range of slots. */
    public static KeyLayout sharded(String namespace) {
        IntStream slots = IntStream.range(0, CLUSTER_BUCKETS).map(KeyLayout::slotOf);
        return new KeyLayout(slots.mapToObj(slot -> "baton:" + namespace + ":" + hashTagOf(slot))
                .toList());
    }

    public static int slotOf(int bucket) {
        int spacing = SlotHash.SLOT_COUNT / CLUSTER_BUCKETS;
        return bucket * spacing + spacing / 2;
    }

    /** Returns a hash tag that puts a key in this slot. */
    public static String hashTagOf(int slot) {
        return "{" + HashTags.BY_SLOT[slot] + "}";
    }

    public boolean isSharded() {
        return size() > 1;
    }

    public int size() {
        return keys.size();
    }

    public int bucketOf(String name) {
        if (!isSharded()) {
            return 0;
        }
        CRC32 hash = new CRC32();
        hash.update(name.getBytes(UTF_8));
        return (int) (hash.getValue() % size());
    }

    /** Returns the channel of a client or a cell. It has its bucket's hash tag, so its messages stay in that shard. */
    public String channel(int bucket, String topic) {
        return keys.get(bucket) + ":" + topic;
    }

    /** For each slot, the least number that hashes to it. The search runs only when a cluster is used. */
    private static final class HashTags {
        static final int[] BY_SLOT = new int[SlotHash.SLOT_COUNT];

        static {
            for (int number = 1, missing = BY_SLOT.length; missing > 0; number++) {
                int slot = SlotHash.getSlot(Integer.toString(number));
                if (BY_SLOT[slot] == 0) {
                    BY_SLOT[slot] = number;
                    missing--;
                }
            }
        }
    }
}
