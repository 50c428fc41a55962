package dev.baton.redis.internal.redlock;

import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.spi.Claim;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Keeps Redlock's operations on a name in order. A new claim takes two rounds. Any other operation on that claim waits
 * for both, and later operations on the name wait behind it.
 */
final class OperationOrder {
    private record Step(String claimId, Runnable start) {}

    private final RedisRuntime runtime;
    private final Set<String> claimsInProgress = new HashSet<>();
    private final Map<String, Deque<Step>> waiting = new HashMap<>();

    OperationOrder(RedisRuntime runtime) {
        this.runtime = runtime;
    }

    <T> CompletableFuture<T> runClaim(Claim claim, Supplier<CompletableFuture<T>> rounds) {
        return run(claim, () -> {
            claimsInProgress.add(claim.id());
            return rounds.get()
                    .whenCompleteAsync(
                            (result, error) -> {
                                claimsInProgress.remove(claim.id());
                                advance(claim.name());
                            },
                            runtime);
        });
    }

    /** Starts an operation on the I/O thread, when its turn comes. */
    <T> CompletableFuture<T> run(Claim claim, Supplier<CompletableFuture<T>> operation) {
        CompletableFuture<Void> turn = new CompletableFuture<>();
        CompletableFuture<T> result = turn.thenCompose(now -> operation.get());
        runtime.execute(() -> {
            waiting.computeIfAbsent(claim.name(), name -> new ArrayDeque<>(1))
                    .add(new Step(claim.id(), () -> turn.complete(null)));
            advance(claim.name());
        });
        return runtime.isClosed() ? CompletableFuture.failedFuture(Errors.closed()) : result;
    }

    private void advance(String name) {
        Deque<Step> steps = waiting.get(name);
        if (steps == null) {
            return;
        }
        while (!steps.isEmpty() && !claimsInProgress.contains(steps.element().claimId())) {
            steps.remove().start().run();
        }
        if (steps.isEmpty()) {
            waiting.remove(name);
        }
    }
}
