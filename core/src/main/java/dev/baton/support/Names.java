package dev.baton.support;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** What a name may be, and how to show one safely. */
public final class Names {
    /** The greatest length of a name in UTF-8. */
    public static final int MAX_BYTES = 512;

    private Names() {}

    /**
     * Returns the name if it is 1 to 512 bytes of well-formed UTF-8.
     *
     * @throws IllegalArgumentException otherwise
     */
    public static String check(String name) {
        if (name == null || name.isEmpty()) {
            throw new IllegalArgumentException("A name must not be " + (name == null ? "null" : "empty"));
        }
        if (name.length() > MAX_BYTES || name.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            throw new IllegalArgumentException("A name must be at most " + MAX_BYTES + " bytes in UTF-8, but "
                    + quote(name.substring(0, 32)) + "... is longer");
        }
        // UTF-8 encoders turn every lone surrogate into '?', which would make distinct names one lock.
        for (int i = 0; i < name.length(); ) {
            int codePoint = name.codePointAt(i);
            if (Character.getType(codePoint) == Character.SURROGATE) {
                throw new IllegalArgumentException(
                        "A name must be valid Unicode, but " + quote(name) + " has half of a surrogate pair");
            }
            i += Character.charCount(codePoint);
        }
        return name;
    }

    /** Returns the text {@linkplain #escape escaped} and in quotes. */
    public static String quote(String text) {
        return '"' + escape(text).replace("\"", "\\\"") + '"';
    }

    /** Returns the text with backslashes doubled, and with an escape for whatever could steer a terminal or forge a log line. */
    public static String escape(String text) {
        StringBuilder out = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> out.append(String.format(Locale.ROOT, "\\u%04x", c));
                default -> out.append(c == '\\' ? "\\\\" : Character.toString(c));
            }
        });
        return out.toString();
    }
}
