package dev.baton.support.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;

/** The keys of records. Names are form-encoded, so that any name is ASCII and a prefix of a name stays a prefix. */
final class Keys {
    private static final String QUEUE = "queue/";
    private static final String CELL = "cell/";

    private Keys() {}

    static String ofQueue(String name) {
        return QUEUE + URLEncoder.encode(name, UTF_8);
    }

    static String ofCell(String name) {
        return CELL + URLEncoder.encode(name, UTF_8);
    }

    static boolean isQueue(String key) {
        return key.startsWith(QUEUE);
    }

    static boolean isCell(String key) {
        return key.startsWith(CELL);
    }

    static String nameOf(String key) {
        return URLDecoder.decode(key.substring(key.indexOf('/') + 1), UTF_8);
    }
}
