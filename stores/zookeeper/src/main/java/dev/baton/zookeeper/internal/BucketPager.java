package dev.baton.zookeeper.internal;

import dev.baton.LimitExceededException;
import dev.baton.spi.Page;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Futures;
import dev.baton.zookeeper.internal.format.Layout;
import dev.baton.zookeeper.internal.format.Znode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Pages through the buckets below a znode. A cursor is the number of a bucket and the last child that was returned. */
record BucketPager(Client client, String parent, int pageSize) {
    /** A page lists further buckets until it has seen this many children, so a small store needs one page. */
    private static final int CHILDREN_PER_PAGE = 1000;
    /** With more of the longest keys, a listing could exceed {@code jute.maxbuffer} and break the connection. */
    private static final int MAX_CHILDREN = 15_000;

    /** Returns the cursor at which a bucket starts. */
    static String startOf(int bucket) {
        return bucket + "/";
    }

    /**
     * Returns the paths of some of the znodes whose names may start with {@code prefix}.
     *
     * @param cursor null for the first page, which {@linkplain Client#catchUp catches up} with the leader first
     */
    CompletableFuture<Page<String>> page(String prefix, @Nullable String cursor) {
        if (cursor == null) {
            return client.catchUp().thenCombine(page(prefix, startOf(0)), (current, page) -> page);
        }
        String[] position = cursor.split("/", 2);
        int first = Integer.parseInt(position[0]);
        List<String> rest = IntStream.range(first, Layout.BUCKETS)
                .mapToObj(bucket -> parent + "/" + bucket)
                .toList();
        return client.znodes().readAll(rest).thenCompose(buckets -> {
            List<Integer> toList = new ArrayList<>();
            int next = first;
            for (int seen = 0; next < Layout.BUCKETS && seen < CHILDREN_PER_PAGE; next++) {
                Znode bucket = buckets.get(parent + "/" + next);
                int children = bucket == null ? 0 : bucket.stat().getNumChildren();
                if (children > MAX_CHILDREN) {
                    throw new LimitExceededException(
                            "listed names",
                            "The znode " + parent + "/" + next + " has " + children
                                    + " children, and ZooKeeper can safely list only " + MAX_CHILDREN
                                    + ". Spread the names over several namespaces.");
                }
                seen += children;
                if (children > 0) {
                    toList.add(next);
                }
            }
            int nextBucket = next;
            return Futures.each(
                            toList,
                            bucket -> positions(bucket, Layout.keyPrefix(prefix), bucket == first ? position[1] : ""))
                    .thenApply(listed -> toPage(listed, nextBucket));
        });
    }

    /** Returns a bucket's matching children in order, each in the form of a cursor. */
    private CompletableFuture<List<String>> positions(int bucket, String start, String after) {
        return client.znodes()
                .children(parent + "/" + bucket)
                .thenApply(children -> children.stream()
                        .filter(key -> key.startsWith(start) && key.compareTo(after) > 0)
                        .sorted()
                        .limit(pageSize)
                        .map(key -> bucket + "/" + key)
                        .toList());
    }

    private Page<String> toPage(List<List<String>> listed, int nextBucket) {
        List<String> taken =
                listed.stream().flatMap(List::stream).limit(pageSize).toList();
        String afterBuckets = nextBucket < Layout.BUCKETS ? startOf(nextBucket) : null;
        return new Page<>(
                taken.stream().map(position -> parent + "/" + position).toList(),
                taken.size() == pageSize ? taken.get(pageSize - 1) : afterBuckets);
    }
}
