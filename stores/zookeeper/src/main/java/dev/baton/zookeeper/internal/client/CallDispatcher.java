package dev.baton.zookeeper.internal.client;

import dev.baton.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts the engine's calls under the monitor and on the current session, and completes them outside the monitor. */
public final class CallDispatcher {
    private final Monitor monitor;
    private final Connection connection;
    private @Nullable Supplier<StoreException> refusal;

    public CallDispatcher(Monitor monitor, Connection connection) {
        this.monitor = monitor;
        this.connection = connection;
    }

    public <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> operation) {
        return callEach(1, () -> List.of(operation.get())).get(0);
    }

    /** Starts an operation that has {@code count} results. */
    public <T> List<CompletableFuture<T>> callEach(int count, Supplier<List<CompletableFuture<T>>> operation) {
        List<CompletableFuture<T>> results = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            results.add(new CompletableFuture<>());
        }
        monitor.run(() -> {
            try {
                if (refusal != null) {
                    throw refusal.get();
                }
                connection.refresh();
                List<CompletableFuture<T>> outcomes = operation.get();
                for (int i = 0; i < count; i++) {
                    relay(outcomes.get(i), results.get(i));
                }
            } catch (RuntimeException | Error e) {
                results.forEach(result -> relay(CompletableFuture.failedFuture(e), result));
            }
        });
        return results;
    }

    private <T> void relay(CompletableFuture<T> outcome, CompletableFuture<T> result) {
        outcome.whenComplete((value, failure) -> monitor.outside(() -> {
            if (failure == null) {
                result.complete(value);
            } else {
                result.completeExceptionally(Failures.translate(failure));
            }
        }));
    }

    /** Refuses all later calls with this exception. */
    public void close(Supplier<StoreException> why) {
        monitor.run(() -> refusal = why);
    }
}
