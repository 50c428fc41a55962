package dev.baton.zookeeper;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.spi.StoreFactory;
import dev.baton.testkit.BareStore;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** A ZooKeeper store without an engine on top. */
final class TestStore extends BareStore {
    /** Longer than any test waits, so that expiry cannot do the work of a missing deletion. */
    static final Duration LONG = Duration.ofSeconds(90);

    TestStore(String uri) {
        this(uri, LONG);
    }

    TestStore(String uri, Duration lease) {
        this(new ZooKeeperProvider().at(uri), lease);
    }

    TestStore(StoreFactory factory, Duration lease) {
        super(factory, "default", lease, Duration.ofSeconds(20));
    }

    static <T> T get(CompletableFuture<T> future) {
        return future.orTimeout(40, SECONDS).join();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .dontCatchUncaughtExceptions()
                .ignoreExceptions()
                .atMost(40, SECONDS)
                .untilAsserted(assertion);
    }
}
