package dev.baton.etcd;

import com.google.gson.JsonObject;
import dev.baton.support.CallCombiner;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends the reads and conditional writes that arrive together in one transaction. Each write has its own condition. */
final class Transactions {
    /** The result of one part, with the revision of the whole transaction. */
    record Result(JsonObject response, long revision, Instant serverTime) {}

    private record Part(String key, int length, Map<String, ?> request) {}

    private final Gateway gateway;
    private final CallCombiner<Part, Result> combiner = new CallCombiner<>(2, Transactions::fits, this::send);

    Transactions(Gateway gateway) {
        this.gateway = gateway;
    }

    Result get(String key) {
        return combiner.call(new Part(key, 0, Json.get(key)));
    }

    /** Writes or deletes a key if its last change has this revision. Returns null if it has another. */
    @Nullable
    Result compareAndSet(String key, long revision, @Nullable String value) {
        Map<String, ?> condition = Map.of("key", Json.bytes(key), "target", "MOD", "mod_revision", revision);
        Map<String, ?> write = value == null ? Json.delete(key) : Json.put(key, value);
        Map<String, ?> request = Json.transaction(condition, List.of(write), List.of());
        Result result = combiner.call(new Part(key, value == null ? 0 : value.length(), request));
        return Json.flag(result.response().getAsJsonObject("response_txn"), "succeeded") ? result : null;
    }

    /** etcd allows 128 operations and 1.5 MiB in a transaction, and refuses one that writes a key twice. */
    private static boolean fits(List<Part> batch, Part next) {
        return batch.size() < 64
                && batch.stream().mapToInt(Part::length).sum() + next.length() < 1_000_000
                && batch.stream().noneMatch(part -> part.key().equals(next.key()));
    }

    private List<Result> send(List<Part> batch) {
        // etcd applies its quota only to puts that are not nested. This branch never runs, but makes it check.
        Stream<Part> aPut = batch.stream().filter(part -> part.length() > 0).limit(1);
        List<?> neverRun = aPut.map(part -> Json.put(part.key(), "")).toList();
        List<?> requests = batch.stream().map(Part::request).toList();
        Gateway.Reply reply = gateway.call("kv/txn", Map.of("success", requests, "failure", neverRun));
        long revision = Json.number(reply.body().getAsJsonObject("header"), "revision");
        return Json.list(reply.body(), "responses").stream()
                .map(response -> new Result(response, revision, reply.serverTime()))
                .toList();
    }
}
