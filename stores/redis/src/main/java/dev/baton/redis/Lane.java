package dev.baton.redis;

import dev.baton.StoreException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The operations that wait for one bucket. No two batches in flight share a subject, so one that must be sent again,
 * because the script was not loaded or the slot has moved, cannot be overtaken by a later operation on its names.
 */
final class Lane {
    /** Keeps one run of the script to a few milliseconds. */
    private static final int MAX_BATCH = 250;

    final int bucket;
    /** The term of the latest answer. */
    String term = "";
    /** The link whose next connection this lane is waiting for. */
    @Nullable
    Link awaited;

    private final Deque<Operation<?>> waiting = new ArrayDeque<>();
    private final Set<String> inFlight = new HashSet<>();

    Lane(int bucket) {
        this.bucket = bucket;
    }

    void add(Operation<?> operation) {
        waiting.add(operation);
    }

    boolean canSend() {
        return !waiting.isEmpty() && !inFlight.contains(waiting.element().subject());
    }

    boolean hasBatchInFlight() {
        return !inFlight.isEmpty();
    }

    boolean hasFullBatch() {
        return waiting.size() >= MAX_BATCH;
    }

    List<Operation<?>> takeBatch() {
        List<Operation<?>> batch = new ArrayList<>(Math.min(waiting.size(), MAX_BATCH));
        while (batch.size() < MAX_BATCH && canSend()) {
            batch.add(waiting.remove());
        }
        batch.forEach(operation -> inFlight.add(operation.subject()));
        return batch;
    }

    void landed(List<Operation<?>> batch) {
        batch.forEach(operation -> inFlight.remove(operation.subject()));
    }

    /** Takes back a batch that had no effect. */
    void putBack(List<Operation<?>> batch) {
        landed(batch);
        for (int i = batch.size() - 1; i >= 0; i--) {
            waiting.addFirst(batch.get(i));
        }
    }

    void failCalledBefore(long moment, Supplier<StoreException> reason) {
        StoreException failure = null;
        while (!waiting.isEmpty() && waiting.element().calledAt - moment <= 0) {
            failure = failure == null ? reason.get() : failure;
            waiting.remove().result.completeExceptionally(failure);
        }
    }

    void failAll(StoreException reason) {
        failCalledBefore(System.nanoTime(), () -> reason);
    }
}
