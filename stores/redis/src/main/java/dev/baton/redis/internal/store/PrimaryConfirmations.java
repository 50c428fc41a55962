package dev.baton.redis.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.StoreUnavailableException;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.script.Operation;
import dev.baton.redis.internal.topology.Topology;
import dev.baton.redis.internal.topology.Topology.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Holds back results that count only if their server was still the primary after it had answered. */
final class PrimaryConfirmations {
    private static final long SPACING = MILLISECONDS.toNanos(2);

    private record Pending(
            int bucket, Operation.Result result, long answeredAt, CompletableFuture<Operation.Result> confirmed) {}

    private final RedisRuntime runtime;
    private final Topology topology;
    private final List<Pending> pending = new ArrayList<>();

    PrimaryConfirmations(RedisRuntime runtime, Topology topology) {
        this.runtime = runtime;
        this.topology = topology;
    }

    /** Returns the result once its server has been confirmed again. Any thread may call this method. */
    CompletableFuture<Operation.Result> confirm(int bucket, Operation.Result result) {
        Pending one = new Pending(bucket, result, System.nanoTime(), new CompletableFuture<>());
        runtime.execute(() -> {
            if (!decide(one)) {
                pending.add(one);
                topology.refresh(SPACING);
            }
        });
        return runtime.isClosed() ? CompletableFuture.failedFuture(Errors.closed()) : one.confirmed();
    }

    void review() {
        List.copyOf(pending).forEach(this::decide);
        pending.removeIf(one -> one.confirmed().isDone());
    }

    private boolean decide(Pending one) {
        Endpoint server = one.result().route().endpoint();
        Route route = topology.route(one.bucket());
        boolean isNewer = route != null && route.confirmedAt() - one.answeredAt() >= 0;
        if (route != null && isNewer && route.endpoint().equals(server)) {
            one.confirmed().complete(one.result());
        } else if (isNewer || runtime.isClosed() || System.nanoTime() - one.answeredAt() > runtime.timeout()) {
            String message = server + " answered, but may not be the primary any more";
            one.confirmed().completeExceptionally(new StoreUnavailableException(message));
        }
        return one.confirmed().isDone();
    }
}
