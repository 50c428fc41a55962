package dev.baton.etcd;

import com.google.gson.JsonObject;
import dev.baton.StoreException;
import dev.baton.StoreUnavailableException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Sends reads and conditional writes of single keys. One that is alone leaves at once. Those that arrive while others are
 * under way share one transaction, in which each write has its own condition. That keeps the number of connections low,
 * and etcd's work grows mostly with the number of requests.
 */
final class Transactions {
    private static final int MAX_UNDER_WAY = 2;
    /** etcd allows 128 operations and 1.5 MiB in a transaction. */
    private static final int MAX_PARTS = 64;

    private static final int MAX_CHARACTERS = 1_000_000;

    /** The result of one part, with the revision of the whole transaction. */
    record Result(JsonObject response, long revision, Instant serverTime) {}

    private record Part(CompletableFuture<Result> result, String key, int length, Map<String, ?> request) {}

    private final Gateway gateway;
    private final Queue<Part> waiting = new ArrayDeque<>();
    private int underWay;

    Transactions(Gateway gateway) {
        this.gateway = gateway;
    }

    Result get(String key) {
        return run(key, 0, Json.get(key));
    }

    /** Writes or deletes a key if its last change has this revision. Returns null if it has another. */
    @Nullable
    Result compareAndSet(String key, long revision, @Nullable String value) {
        Map<String, ?> condition = Map.of("key", Json.bytes(key), "target", "MOD", "mod_revision", revision);
        Map<String, ?> write = value == null ? Json.delete(key) : Json.put(key, value);
        Map<String, ?> request =
                Map.of("request_txn", Map.of("compare", List.of(condition), "success", List.of(write)));
        Result result = run(key, value == null ? 0 : value.length(), request);
        return Json.flag(result.response().getAsJsonObject("response_txn"), "succeeded") ? result : null;
    }

    /** The callers take turns to send what is waiting, until their own part has left. */
    private Result run(String key, int length, Map<String, ?> request) {
        Part part = new Part(new CompletableFuture<>(), key, length, request);
        synchronized (this) {
            waiting.add(part);
        }
        for (List<Part> batch = awaitTurn(part); !batch.isEmpty(); batch = awaitTurn(part)) {
            try {
                send(batch);
            } finally {
                endTurn();
            }
        }
        try {
            return part.result().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof StoreException failure ? failure : e;
        }
    }

    /** Returns the batch to send, which is empty if another caller has taken this part. */
    private synchronized List<Part> awaitTurn(Part own) {
        try {
            while (underWay == MAX_UNDER_WAY && waiting.contains(own)) {
                wait();
            }
        } catch (InterruptedException e) {
            waiting.remove(own);
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("The call to etcd was interrupted.", e);
        }
        if (!waiting.contains(own)) {
            return List.of();
        }
        List<Part> batch = new ArrayList<>(List.of(waiting.remove()));
        while (!waiting.isEmpty() && fits(waiting.element(), batch)) {
            batch.add(waiting.remove());
        }
        underWay++;
        return batch;
    }

    /** etcd refuses a transaction that writes one key twice. */
    private static boolean fits(Part next, List<Part> batch) {
        return batch.size() < MAX_PARTS
                && batch.stream().mapToInt(Part::length).sum() + next.length() < MAX_CHARACTERS
                && batch.stream().noneMatch(part -> part.key().equals(next.key()));
    }

    private synchronized void endTurn() {
        underWay--;
        notifyAll();
    }

    private void send(List<Part> batch) {
        try {
            // etcd applies its quota only to puts that are not nested. This branch never runs, but makes it check.
            List<?> neverRun = batch.stream()
                    .filter(part -> part.length() > 0)
                    .limit(1)
                    .map(part -> Json.put(part.key(), ""))
                    .toList();
            List<?> requests = batch.stream().map(Part::request).toList();
            Gateway.Reply reply = gateway.call("kv/txn", Map.of("success", requests, "failure", neverRun));
            long revision = Json.number(reply.body().getAsJsonObject("header"), "revision");
            List<JsonObject> responses = Json.list(reply.body(), "responses");
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).result().complete(new Result(responses.get(i), revision, reply.serverTime()));
            }
        } catch (RuntimeException | Error e) {
            batch.forEach(part -> part.result().completeExceptionally(e));
        }
    }
}
