package dev.baton.redis.internal.script;

import dev.baton.LimitExceededException;
import dev.baton.StoreException;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.support.BatchQueue;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The operations that wait to be sent to one bucket. A batch must be sent again if the script was not loaded or the slot
 * has moved. No two batches in flight work on the same field, so a later operation cannot overtake it meanwhile.
 */
final class BucketQueue {
    /** Keeps one call of the script to a few milliseconds. */
    private static final int MAX_BATCH = 250;

    final int bucket;
    /** The channel on which this client is notified. */
    final String channel;
    /** The term of the latest answer. */
    String term = "";
    /** The endpoint whose next connection this queue is waiting for. */
    @Nullable
    Endpoint connecting;

    private final BatchQueue<Operation> waiting = new BatchQueue<>(BatchQueue.DEFAULT_LIMIT, Operation::subject);
    private final Set<String> fieldsInFlight = new HashSet<>();

    BucketQueue(int bucket, String channel) {
        this.bucket = bucket;
        this.channel = channel;
    }

    /** The order matters to an urgent operation only if the waiting ones do not fit in one batch. */
    void add(Operation operation) {
        try {
            if (operation.isUrgent() && hasFullBatch()) {
                waiting.addUrgent(operation);
            } else {
                waiting.add(operation);
            }
        } catch (LimitExceededException full) {
            operation.completeExceptionally(full);
        }
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    boolean hasBatchInFlight() {
        return !fieldsInFlight.isEmpty();
    }

    boolean hasFullBatch() {
        return waiting.size() >= MAX_BATCH;
    }

    /** Returns an empty batch if the next operation must wait for a batch in flight. */
    List<Operation> takeBatch() {
        List<Operation> batch = waiting.take(MAX_BATCH, next -> !fieldsInFlight.contains(next.field()));
        batch.forEach(operation -> fieldsInFlight.add(operation.field()));
        return batch;
    }

    void batchEnded(List<Operation> batch) {
        batch.forEach(operation -> fieldsInFlight.remove(operation.field()));
    }

    /** Takes back a batch that had no effect. */
    void putBack(List<Operation> batch) {
        batchEnded(batch);
        waiting.putBack(batch);
    }

    void failCalledBefore(long moment, Supplier<StoreException> reason) {
        List<Operation> overdue = waiting.takeOverdue(operation -> operation.calledAt - moment <= 0);
        if (!overdue.isEmpty()) {
            StoreException failure = reason.get();
            overdue.forEach(operation -> operation.completeExceptionally(failure));
        }
    }

    void failAll(StoreException reason) {
        failCalledBefore(System.nanoTime(), () -> reason);
    }
}
