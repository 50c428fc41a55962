package dev.baton.zookeeper.internal.client;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Combinators that {@link CompletableFuture} lacks. */
public final class Futures {
    private Futures() {}

    /** Starts a request for each item, and returns all results in the same order. */
    public static <I, T> CompletableFuture<List<T>> each(List<I> items, Function<I, CompletableFuture<T>> request) {
        List<CompletableFuture<T>> futures = items.stream().map(request).toList();
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
    }

    /** Calls {@code next} when {@code first} has ended, with its failure or with null. */
    public static <T> CompletableFuture<T> after(
            CompletableFuture<?> first, Function<@Nullable Throwable, CompletableFuture<T>> next) {
        return first.handle((value, failure) -> next.apply(failure)).thenCompose(Function.identity());
    }
}
