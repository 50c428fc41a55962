package dev.baton.etcd;

import com.google.gson.JsonObject;
import dev.baton.support.CallCombiner;
import dev.baton.support.records.RecordContent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sends the reads and conditional writes that arrive together in one transaction. That also reads the marker, unless it
 * only deletes. Without contention, all conditions guard the whole transaction. After one has failed, each write gets a
 * nested transaction of its own, which costs the server about twice as much.
 */
final class Transactions {
    /** The response to one part, which is null if its condition has failed, with what the whole transaction has found. */
    record Result(
            @Nullable JsonObject response,
            long revision,
            Instant serverTime,
            @Nullable RecordContent marker) {}

    /** A read has no condition, and only a put has a length. */
    private record Part(String key, int length, List<?> condition, Map<String, ?> operation) {}

    private final Gateway gateway;
    private final Map<String, ?> getMarker;
    private final CallCombiner<Part, Result> combiner = new CallCombiner<>(Transactions::fits, this::send);
    /** Only the thread that is sending uses this. */
    private boolean contended;

    Transactions(Gateway gateway, String markerKey) {
        this.gateway = gateway;
        this.getMarker = Json.get(markerKey);
    }

    Result get(String key) {
        return combiner.call(new Part(key, 0, List.of(), Json.get(key)));
    }

    /** Writes or deletes a key if its last change has this revision. Returns null if it has another. */
    @Nullable
    Result compareAndSet(String key, long revision, @Nullable String value) {
        // By default, a comparison asks whether the key's version is 0, which means that it is absent.
        Map<String, ?> condition = revision == 0
                ? Map.of("key", Json.bytes(key))
                : Map.of("key", Json.bytes(key), "target", "MOD", "mod_revision", revision);
        Map<String, ?> write = value == null ? Json.delete(key) : Json.put(key, value);
        Result result = combiner.call(new Part(key, value == null ? 0 : value.length(), List.of(condition), write));
        return result.response() == null ? null : result;
    }

    /** etcd allows 128 operations and 1.5 MiB in a transaction, and refuses one that writes a key twice. */
    private static boolean fits(List<Part> batch, Part next) {
        int length = next.length();
        for (Part part : batch) {
            length += part.length();
            if (part.key().equals(next.key())) {
                return false;
            }
        }
        return batch.size() < 64 && length < 1_000_000;
    }

    private List<Result> send(List<Part> batch) {
        boolean nested = contended && batch.size() > 1;
        List<Result> results = send(batch, nested);
        contended = results.stream().anyMatch(result -> result.response() == null);
        return contended && !nested && batch.size() > 1 ? send(batch, true) : results;
    }

    private List<Result> send(List<Part> batch, boolean nested) {
        List<Object> conditions = new ArrayList<>();
        List<Object> operations = new ArrayList<>();
        List<?> neverRun = List.of();
        boolean readMarker = false;
        for (Part part : batch) {
            conditions.addAll(nested ? List.of() : part.condition());
            boolean nest = nested && !part.condition().isEmpty();
            operations.add(
                    nest ? Json.transaction(part.condition(), List.of(part.operation()), List.of()) : part.operation());
            // etcd applies its quota only to puts that are not nested. One in the branch that never runs makes it
            // check.
            neverRun = nest && part.length() > 0 ? List.of(Json.put(part.key(), "")) : neverRun;
            readMarker |= part.length() > 0 || part.condition().isEmpty();
        }
        operations.addAll(readMarker ? List.of(getMarker) : List.of());
        Gateway.Reply reply =
                gateway.call("kv/txn", Map.of("compare", conditions, "success", operations, "failure", neverRun));

        long revision = Json.number(reply.body().getAsJsonObject("header"), "revision");
        List<JsonObject> responses = Json.responses(reply.body());
        String markerText = responses.size() > batch.size() ? Json.value(responses.get(batch.size())) : null;
        RecordContent marker = markerText == null ? null : RecordContent.of(markerText);
        List<Result> results = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            boolean nest = nested && !batch.get(i).condition().isEmpty();
            boolean succeeded = Json.flag(nest ? responses.get(i) : reply.body(), "succeeded");
            results.add(new Result(succeeded ? responses.get(i) : null, revision, reply.serverTime(), marker));
        }
        return results;
    }
}
