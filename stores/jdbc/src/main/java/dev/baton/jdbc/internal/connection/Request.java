package dev.baton.jdbc.internal.connection;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A call that waits for the {@link Worker}.
 *
 * @param subject what the call is about. Calls about one subject keep their order
 * @param cost how much of a batch it takes up, out of {@link Worker#MAX_BATCH}
 * @param deadline when its caller stops waiting, by {@link System#nanoTime}
 */
record Request<O>(
        Worker.Handler<O> handler, O operation, Object subject, CompletableFuture<?> result, int cost, long deadline) {

    /** Runs requests that all have this one's handler, and returns those that have to wait for another batch. */
    @SuppressWarnings("unchecked") // One handler means one type of operation.
    List<Request<?>> runWith(List<Request<?>> group) {
        try {
            long latest = deadline;
            List<O> operations = new ArrayList<>(group.size());
            for (Request<?> request : group) {
                operations.add((O) request.operation);
                latest = request.deadline - latest > 0 ? request.deadline : latest;
            }
            handler.run(operations, latest);
            return group.stream().filter(request -> !request.result.isDone()).toList();
        } catch (Throwable e) {
            group.forEach(request -> request.result.completeExceptionally(e));
            return List.of();
        }
    }
}
