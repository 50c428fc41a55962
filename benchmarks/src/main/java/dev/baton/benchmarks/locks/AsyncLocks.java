package dev.baton.benchmarks.locks;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** One client of a library whose exclusive lock is used without blocking. */
public interface AsyncLocks extends Locks {

    /** Waits for the name without a time limit, and releases it when the body's stage has ended. */
    CompletableFuture<Integer> holdAsync(String name, Supplier<CompletionStage<Integer>> body);

    @Override
    default void hold(Mode mode, String name, Body body) {
        holdAsync(name, () -> CompletableFuture.runAsync(body).thenApply(done -> 0))
                .join();
    }
}
