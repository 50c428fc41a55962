package dev.baton.internal.codec;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of labels and cell values: {@code key=value&key=value}, form-encoded, so that any text becomes
 * printable ASCII. A key may repeat. Readers ignore keys that they do not know, so a later release can add some.
 */
public final class Fields {
    private final Map<String, List<String>> values = new HashMap<>();

    public Fields(String encoded) {
        for (String pair : encoded.split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                values.computeIfAbsent(pair.substring(0, equals), key -> new ArrayList<>(1))
                        .add(URLDecoder.decode(pair.substring(equals + 1), StandardCharsets.UTF_8));
            }
        }
    }

    public List<String> all(String key) {
        return values.getOrDefault(key, List.of());
    }

    public @Nullable String find(String key) {
        List<String> all = all(key);
        return all.isEmpty() ? null : all.get(0);
    }

    /** Returns the text, which is empty if the key is absent. */
    public String text(String key) {
        String text = find(key);
        return text == null ? "" : text;
    }

    /** Returns the number, which is zero if the key is absent. */
    public long number(String key) {
        String text = find(key);
        return text == null ? 0 : Long.parseLong(text);
    }

    /** Builds an encoded string. */
    public static final class Writer {
        private final StringBuilder out;

        public Writer(String encodedStart) {
            out = new StringBuilder(encodedStart.length() + 48).append(encodedStart);
        }

        public Writer add(String key, String text) {
            key(key).append(URLEncoder.encode(text, StandardCharsets.UTF_8));
            return this;
        }

        public Writer add(String key, long number) {
            key(key).append(number);
            return this;
        }

        private StringBuilder key(String key) {
            return out.append(out.isEmpty() ? "" : "&").append(key).append('=');
        }

        public int length() {
            return out.length();
        }

        @Override
        public String toString() {
            return out.toString();
        }
    }
}
