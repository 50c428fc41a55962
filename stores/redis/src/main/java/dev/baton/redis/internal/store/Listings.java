package dev.baton.redis.internal.store;

import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.script.BatchSender;
import dev.baton.redis.internal.script.Operation;
import dev.baton.spi.Page;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Listings that go through several parts in turn, buckets or servers. A cursor is the part and the place in it. */
public final class Listings {
    private Listings() {}

    /** Gives one page of one part. */
    public interface Parts<T> {
        CompletableFuture<Page<T>> page(int part, @Nullable String cursor);
    }

    public static <T> CompletableFuture<Page<T>> across(int count, @Nullable String cursor, Parts<T> parts) {
        String[] sides = (cursor == null ? "0/" : cursor).split("/", 2);
        int part = Integer.parseInt(sides[0]);
        String nextPart = part + 1 < count ? (part + 1) + "/" : null;
        return parts.page(part, sides[1].isEmpty() ? null : sides[1])
                .thenApply(page -> new Page<>(page.items(), page.next() == null ? nextPart : part + "/" + page.next()));
    }

    public static <T> CompletableFuture<List<T>> concat(List<CompletableFuture<List<T>>> parts) {
        return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
                .thenApply(all ->
                        parts.stream().flatMap(part -> part.join().stream()).toList());
    }

    /** Lists the buckets with a function of {@code inspect.lua}. */
    static <T> Parts<T> scan(BatchSender sender, String function, String fieldPrefix, Function<Reply, T> reader) {
        return (bucket, cursor) -> sender.submit(bucket, function, "", "", fieldPrefix, cursor == null ? "0" : cursor)
                .thenApply(Operation.Result::array)
                .thenApply(page ->
                        new Page<>(page.array(1).map(reader), page.text(0).equals("0") ? null : page.text(0)));
    }
}
