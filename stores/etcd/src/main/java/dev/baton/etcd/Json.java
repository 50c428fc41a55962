package dev.baton.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds and reads the messages of etcd's JSON gateway. It has bytes in Base64, and omits fields that are zero. */
final class Json {
    private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

    private Json() {}

    static String write(Map<String, ?> message) {
        return GSON.toJson(message);
    }

    static JsonObject read(String text) {
        return Objects.requireNonNullElseGet(GSON.fromJson(text, JsonObject.class), JsonObject::new);
    }

    static String bytes(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    static String text(JsonObject message, String field) {
        return new String(Base64.getDecoder().decode(string(message, field)), UTF_8);
    }

    static String string(JsonObject message, String field) {
        return message.has(field) ? message.get(field).getAsString() : "";
    }

    static long number(JsonObject message, String field) {
        return message.has(field) ? message.get(field).getAsLong() : 0;
    }

    static boolean flag(JsonObject message, String field) {
        return message.has(field) && message.get(field).getAsBoolean();
    }

    static List<JsonObject> list(JsonObject message, String field) {
        return message.has(field)
                ? message.getAsJsonArray(field).asList().stream()
                        .map(JsonElement::getAsJsonObject)
                        .toList()
                : List.of();
    }

    /** Returns the responses to a transaction's operations. Each is wrapped in an object with one field. */
    static List<JsonObject> responses(JsonObject transaction) {
        return list(transaction, "responses").stream()
                .map(wrapper -> wrapper.entrySet().iterator().next().getValue().getAsJsonObject())
                .toList();
    }

    /** Returns the value in the response to {@link #get}, or null if the key is absent. */
    static @Nullable String value(JsonObject range) {
        List<JsonObject> found = list(range, "kvs");
        return found.isEmpty() ? null : text(found.get(0), "value");
    }

    static Map<String, ?> transaction(List<?> conditions, List<?> then, List<?> otherwise) {
        return Map.of("request_txn", Map.of("compare", conditions, "success", then, "failure", otherwise));
    }

    static Map<String, ?> get(String key) {
        return Map.of("request_range", Map.of("key", bytes(key)));
    }

    static Map<String, ?> put(String key, String value) {
        return Map.of("request_put", Map.of("key", bytes(key), "value", bytes(value)));
    }

    static Map<String, ?> delete(String key) {
        return Map.of("request_delete_range", Map.of("key", bytes(key)));
    }
}
