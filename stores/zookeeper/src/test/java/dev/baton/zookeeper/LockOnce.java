package dev.baton.zookeeper;

import dev.baton.Baton;
import java.time.Duration;

/** Takes one lock in the store with the given URI, for tests that need a JVM with other settings. */
final class LockOnce {
    private LockOnce() {}

    public static void main(String[] arguments) throws InterruptedException {
        Duration wait = Duration.ofSeconds(30);
        try (Baton baton =
                Baton.builder().store(arguments[0]).requestTimeout(wait).connect()) {
            baton.lock("once").acquire(wait).close();
            System.out.println("locked");
        }
    }
}
