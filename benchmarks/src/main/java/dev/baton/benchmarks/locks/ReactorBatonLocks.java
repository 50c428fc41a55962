package dev.baton.benchmarks.locks;

import dev.baton.Baton;
import dev.baton.reactor.ReactorLocks;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** Baton around a {@link Mono}. */
public final class ReactorBatonLocks implements AsyncLocks {
    private final Baton baton;

    public ReactorBatonLocks(String uri) {
        baton = Baton.connect(uri);
    }

    @Override
    public CompletableFuture<Integer> holdAsync(String name, Supplier<CompletionStage<Integer>> body) {
        return ReactorLocks.withLock(baton.lock(name), NO_LIMIT, hold -> Mono.fromCompletionStage(body))
                .toFuture();
    }

    @Override
    public void close() {
        baton.close();
    }
}
