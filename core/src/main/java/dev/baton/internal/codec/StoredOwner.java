package dev.baton.internal.codec;

import dev.baton.Owner;

/** The implementation of {@link Owner}. */
public record StoredOwner(String application, String host, long pid, String thread) implements Owner {
    @Override
    public String toString() {
        return application + " on " + host + " (pid " + pid + ", thread " + thread + ")";
    }
}
