package dev.baton.support;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes Baton's threads, which are easy to find in a thread dump and never keep the JVM alive. */
public final class Threads {
    private Threads() {}

    /** Returns a factory of daemon threads named {@code baton-ROLE-N}. */
    public static ThreadFactory daemons(String role) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(null, task, "baton-" + role + "-" + count.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            return thread;
        };
    }
}
