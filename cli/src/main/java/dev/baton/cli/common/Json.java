package dev.baton.cli.common;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import dev.baton.terminal.Terminal;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** Writes records as JSON. A duration is a number of milliseconds, in a field whose name ends in {@code Millis}. */
public final class Json {
    private static final Gson GSON = new GsonBuilder()
            .disableHtmlEscaping()
            .serializeNulls()
            .setFieldNamingStrategy(field -> field.getName() + (field.getType() == Duration.class ? "Millis" : ""))
            .registerTypeAdapter(
                    Duration.class, (JsonSerializer<Duration>) (time, type, json) -> new JsonPrimitive(time.toMillis()))
            .registerTypeAdapter(
                    Instant.class, (JsonSerializer<Instant>) (time, type, json) -> new JsonPrimitive(time.toString()))
            .registerTypeAdapter(OptionalLong.class, (JsonSerializer<OptionalLong>) (token, type, json) -> token(token))
            .registerTypeAdapter(Optional.class, (JsonSerializer<Optional<?>>)
                    (value, type, json) -> json.serialize(value.orElse(null)))
            .registerTypeHierarchyAdapter(Enum.class, (JsonSerializer<Enum<?>>)
                    (value, type, json) -> new JsonPrimitive(value.name().toLowerCase(Locale.ROOT)))
            .create();

    private Json() {}

    /** Returns the value on one line. */
    public static String line(Object value) {
        return Terminal.printable(GSON.toJson(value));
    }

    /** Prints the value, indented, on stdout. */
    public static void print(Object value) {
        Terminal.OUT.println(Terminal.printable(
                GSON.newBuilder().setPrettyPrinting().create().toJson(value)));
    }

    /** Tokens exceed 2^53, so most readers of JSON would round them as numbers. */
    private static JsonElement token(OptionalLong token) {
        return token.isPresent() ? new JsonPrimitive(Long.toString(token.getAsLong())) : JsonNull.INSTANCE;
    }
}
