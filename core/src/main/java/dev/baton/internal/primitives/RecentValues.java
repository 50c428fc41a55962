package dev.baton.internal.primitives;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Makes thread-safe maps of bounded size, which drop the entry that has been unused for longest. */
final class RecentValues {
    private RecentValues() {}

    static <K, V> Map<K, V> upTo(int limit) {
        return Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
                return size() > limit;
            }
        });
    }
}
