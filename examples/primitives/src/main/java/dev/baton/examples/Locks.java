package dev.baton.examples;

import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.Hold;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The examples of the page on locks. Where an application would do its work, they write a line to {@code log}. */
final class Locks {
    private final Baton baton;
    private final Consumer<String> log;

    Locks(Baton baton, Consumer<String> log) {
        this.baton = baton;
        this.log = log;
    }

    void lock() throws InterruptedException {
        try (Hold hold = baton.lock("stock:1001").acquire(ofSeconds(5))) {
            hold.onLost(() -> log.accept("stop selling"));
            log.accept("selling with token " + hold.token());
        }
    }

    void asJavaLock() {
        DistributedLock lock = baton.lock("stock:1001");
        lock.lock();
        try {
            log.accept("selling");
        } finally {
            lock.unlock();
        }
    }

    CompletableFuture<String> async() {
        return baton.lock("stock:1001").callAsync(ofSeconds(5), hold -> sellAsync(hold.token()));
    }

    private CompletableFuture<String> sellAsync(long token) {
        log.accept("selling with token " + token);
        return CompletableFuture.completedFuture("sold");
    }
}
