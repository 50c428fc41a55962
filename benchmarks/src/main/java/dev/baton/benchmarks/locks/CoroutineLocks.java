package dev.baton.benchmarks.locks;

import dev.baton.Baton;
import dev.baton.kotlin.LocksKt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.Dispatchers;
import kotlinx.coroutines.GlobalScope;
import kotlinx.coroutines.future.FutureKt;

/**
 * Baton in a coroutine on the default dispatcher. This is what the Kotlin compiler makes of {@code future { lock.withLock(wait)
 * { body().await() } }}.
 */
public final class CoroutineLocks implements AsyncLocks {
    private final Baton baton;

    public CoroutineLocks(String uri) {
        baton = Baton.connect(uri);
    }

    @Override
    public CompletableFuture<Integer> holdAsync(String name, Supplier<CompletionStage<Integer>> body) {
        return FutureKt.<Integer>future(
                GlobalScope.INSTANCE,
                Dispatchers.getDefault(),
                CoroutineStart.DEFAULT,
                (scope, afterLock) -> LocksKt.<Integer>withLock(
                        baton.lock(name),
                        NO_LIMIT,
                        (inner, hold, afterBody) -> FutureKt.await(body.get(), afterBody),
                        afterLock));
    }

    @Override
    public void close() {
        baton.close();
    }
}
