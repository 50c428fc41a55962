package dev.baton.redis.internal.script;

import dev.baton.StoreException;
import dev.baton.redis.internal.connection.Endpoint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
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

    private final Deque<Operation> waiting = new ArrayDeque<>();
    private final Set<String> fieldsInFlight = new HashSet<>();

    BucketQueue(int bucket, String channel) {
        this.bucket = bucket;
        this.channel = channel;
    }

    void add(Operation operation) {
        waiting.add(operation);
    }

    boolean canSend() {
        return !waiting.isEmpty() && !fieldsInFlight.contains(waiting.element().field());
    }

    boolean hasBatchInFlight() {
        return !fieldsInFlight.isEmpty();
    }

    boolean hasFullBatch() {
        return waiting.size() >= MAX_BATCH;
    }

    List<Operation> takeBatch() {
        List<Operation> batch = new ArrayList<>(Math.min(waiting.size(), MAX_BATCH));
        while (batch.size() < MAX_BATCH && canSend()) {
            batch.add(waiting.remove());
        }
        batch.forEach(operation -> fieldsInFlight.add(operation.field()));
        return batch;
    }

    void batchEnded(List<Operation> batch) {
        batch.forEach(operation -> fieldsInFlight.remove(operation.field()));
    }

    /** Takes back a batch that had no effect. */
    void putBack(List<Operation> batch) {
        batchEnded(batch);
        for (int i = batch.size() - 1; i >= 0; i--) {
            waiting.addFirst(batch.get(i));
        }
    }

    void failCalledBefore(long moment, Supplier<StoreException> reason) {
        StoreException failure = null;
        while (!waiting.isEmpty() && waiting.element().calledAt - moment <= 0) {
            failure = failure == null ? reason.get() : failure;
            waiting.remove().completeExceptionally(failure);
        }
    }

    void failAll(StoreException reason) {
        failCalledBefore(System.nanoTime(), () -> reason);
    }
}
