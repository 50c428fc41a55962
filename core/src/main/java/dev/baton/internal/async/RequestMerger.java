package dev.baton.internal.async;

import dev.baton.internal.runtime.Futures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sends one request at a time for each key. All callers that arrive while a request is under way share the next one. So each
 * caller gets the result of a request that began after its call, and a crowd costs no more round trips than two callers.
 */
public final class RequestMerger<K, R extends @Nullable Object> {
    private final BiFunction<K, List<CompletableFuture<R>>, CompletableFuture<R>> request;

    /** Has an entry for each key with a request under way: the callers who wait for the next. Guarded by itself. */
    private final Map<K, List<CompletableFuture<R>>> waiting = new HashMap<>();

    /** Takes the function that sends a request. It gets the callers' futures, of which some may have been cancelled. */
    public RequestMerger(BiFunction<K, List<CompletableFuture<R>>, CompletableFuture<R>> request) {
        this.request = request;
    }

    public CompletableFuture<R> submit(K key) {
        CompletableFuture<R> caller = new CompletableFuture<>();
        boolean first;
        synchronized (waiting) {
            first = !waiting.containsKey(key);
            waiting.computeIfAbsent(key, k -> new ArrayList<>()).add(caller);
        }
        if (first) {
            Stages.repeat(() -> sendNext(key));
        }
        return caller;
    }

    private CompletableFuture<Optional<K>> sendNext(K key) {
        List<CompletableFuture<R>> callers;
        synchronized (waiting) {
            callers = Objects.requireNonNull(waiting.remove(key));
            if (callers.isEmpty()) {
                return Stages.done(key);
            }
            waiting.put(key, new ArrayList<>());
        }
        return Futures.start(() -> request.apply(key, callers)).handle((value, error) -> {
            for (CompletableFuture<R> caller : callers) {
                if (error == null) {
                    caller.complete(value);
                } else {
                    caller.completeExceptionally(error);
                }
            }
            return Optional.empty();
        });
    }
}
