package dev.baton.redis.internal.store;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.RedisRuntime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the thread that opens a store wait until the store may grant, so that a first {@code tryLock()} works.
 *
 * @param prepare runs on the I/O thread, and gives what is left of the pause of each part of the store
 * @param mustGrant how many of the parts that answer must have ended their pause
 */
public record StartupBarrier(
        RedisRuntime runtime, Supplier<List<CompletableFuture<Duration>>> prepare, int mustAnswer, int mustGrant) {
    private static final Logger LOG = LoggerFactory.getLogger(StartupBarrier.class);

    /** The moment at which one part's pause ends, or else its failure. */
    private record Outcome(long pauseEndsAt, @Nullable StoreException failure) {}

    public void await() {
        try {
            long pause = pauseLeft();
            runtime.startupEnded();
            if (pause > 0) {
                LOG.warn("Waiting to connect: {}", Answers.pauseReason(Duration.ofNanos(pause)));
            }
            for (; pause > 0; pause = pauseLeft()) {
                NANOSECONDS.sleep(pause);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("Interrupted while connecting to Redis", e);
        }
    }

    private long pauseLeft() throws InterruptedException {
        List<CompletableFuture<Duration>> parts =
                CompletableFuture.supplyAsync(prepare, runtime).join();
        BlockingQueue<Outcome> outcomes = new LinkedBlockingQueue<>();
        parts.forEach(part -> part.thenApply(pause -> new Outcome(System.nanoTime() + pause.toNanos(), null))
                .exceptionally(error -> new Outcome(0, Errors.explain("Redis", error)))
                .thenAccept(outcomes::add));
        List<Long> pauseEnds = new ArrayList<>();
        StoreException failure = null;
        for (int i = 0; i < parts.size(); i++) {
            // Each part ends within the runtime's timeout. Once enough parts have answered, the rest get less time.
            Outcome outcome = pauseEnds.size() < mustAnswer
                    ? outcomes.take()
                    : outcomes.poll(runtime.context.requestTimeout().toNanos(), NANOSECONDS);
            if (outcome == null) {
                break;
            } else if (outcome.failure() instanceof StoreSetupException setup) {
                throw new StoreSetupException(String.valueOf(setup.getMessage()));
            } else if (outcome.failure() != null) {
                failure = outcome.failure();
            } else {
                pauseEnds.add(outcome.pauseEndsAt());
            }
        }
        if (pauseEnds.size() < mustAnswer && failure != null) {
            String count = "Only " + pauseEnds.size() + " of " + parts.size() + " servers answer. ";
            throw new StoreUnavailableException((mustAnswer > 1 ? count : "") + failure.getMessage());
        }
        long now = System.nanoTime();
        return pauseEnds.stream()
                .mapToLong(end -> end - now)
                .sorted()
                .limit(mustGrant)
                .max()
                .orElse(0);
    }
}
