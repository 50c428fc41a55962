package dev.baton.redis;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.Hold;
import dev.baton.testservers.redis.RedisServer;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Timeout;

/** The base of tests that start their own servers and clients, which end with the test. */
@Timeout(180)
abstract class RedisTestBase {
    static final String NAME = "stock";
    static final String NO_GUARD = "unsafe-no-guard=true";

    /** No hold is trusted for longer than the guard time, so a shorter one would lose holds on an overloaded machine. */
    static final String SHORT_GUARD = "guard=5s";

    /** An upper bound for what should be quick, which holds on an overloaded machine too. */
    static final Duration LONG_WAIT = Duration.ofSeconds(90);

    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

    final <T extends AutoCloseable> T own(T resource) {
        resources.push(resource);
        return resource;
    }

    @AfterEach
    final void closeResources() {
        Assertions.assertAll(resources.stream().map(resource -> resource::close));
    }

    /** Returns settings under which a slow answer is no outage. */
    static BatonBuilder builder(String uri) {
        return onDefaults(uri).requestTimeout(Duration.ofSeconds(5));
    }

    static BatonBuilder onDefaults(String uri) {
        return Baton.builder().store(uri).shutdownGrace(Duration.ZERO);
    }

    final Baton connect(String uri) {
        return own(builder(uri).connect());
    }

    final Baton connect(String uri, String options) {
        return connect(Uris.with(uri, options));
    }

    /** Returns a hold that belongs to no thread. */
    static Hold hold(Baton baton, String name) {
        return join(baton.lock(name).acquireAsync(LONG_WAIT));
    }

    static <T> T join(CompletableFuture<T> future) {
        return future.orTimeout(LONG_WAIT.toSeconds(), SECONDS).join();
    }

    static <T> List<T> joinAll(List<CompletableFuture<T>> futures) {
        join(CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new)));
        return futures.stream().map(CompletableFuture::join).toList();
    }

    /** Returns how often the server has run a command. */
    static long calls(RedisServer server, String command) {
        return server.call("INFO", "commandstats")
                .lines()
                .filter(line -> line.startsWith("cmdstat_" + command + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceFirst(".*?calls=(\\d+).*", "$1")))
                .sum();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(25))
                .atMost(LONG_WAIT)
                .untilAsserted(assertion);
    }

    /** Asks for the lock, checks on entry that the old hold is over and has the lesser token, and gives that moment. */
    static CompletableFuture<Long> succeed(Hold old, Baton successor, String name) {
        return successor.lock(name).acquireAsync(LONG_WAIT).thenApply(next -> {
            assertThat(old.isValid())
                    .as("the old hold is valid beside its successor")
                    .isFalse();
            assertThat(next.token()).isGreaterThan(old.token());
            return System.nanoTime();
        });
    }
}
