package dev.baton.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds up the thread that opens a store until the store may grant, so that a first {@code tryLock()} works. */
final class Opening {
    private static final Logger LOG = LoggerFactory.getLogger(Opening.class);

    /** One part's pause, as the moment at which it ends, or else its failure. */
    private record Outcome(long opensAt, @Nullable StoreException failure) {}

    private final Session session;
    private final Supplier<List<CompletableFuture<Duration>>> prepare;
    private final int mustAnswer;
    private final int mustGrant;

    /**
     * @param prepare runs on the I/O thread, and gives for each part of the store how long it still pauses
     * @param mustGrant for how many of the parts that answer the pause must be over
     */
    Opening(Session session, Supplier<List<CompletableFuture<Duration>>> prepare, int mustAnswer, int mustGrant) {
        this.session = session;
        this.prepare = prepare;
        this.mustAnswer = mustAnswer;
        this.mustGrant = mustGrant;
    }

    /** Closes the session if it throws. */
    void await() {
        boolean open = false;
        try {
            long pause = pauseLeft();
            session.opened();
            if (pause > 0) {
                LOG.warn("Waiting to connect: {}", Answers.pauseReason(Duration.ofNanos(pause)));
            }
            while (pause > 0) {
                NANOSECONDS.sleep(pause);
                pause = pauseLeft();
            }
            open = true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("Interrupted while connecting to Redis", e);
        } finally {
            if (!open) {
                session.close();
            }
        }
    }

    private long pauseLeft() throws InterruptedException {
        List<CompletableFuture<Duration>> parts =
                CompletableFuture.supplyAsync(prepare, session).join();
        BlockingQueue<Outcome> outcomes = new LinkedBlockingQueue<>();
        parts.forEach(part -> part.whenComplete((pause, error) -> outcomes.add(
                error == null
                        ? new Outcome(System.nanoTime() + pause.toNanos(), null)
                        : new Outcome(0, Errors.explain("Redis", error)))));
        List<Long> openings = new ArrayList<>();
        StoreException failure = null;
        for (int i = 0; i < parts.size(); i++) {
            // Each part ends within the session's patience. Once enough have answered, the rest get less.
            Outcome outcome = openings.size() < mustAnswer
                    ? outcomes.take()
                    : outcomes.poll(session.context.requestTimeout().toNanos(), NANOSECONDS);
            if (outcome == null) {
                break;
            } else if (outcome.failure() instanceof StoreSetupException setup) {
                throw new StoreSetupException(String.valueOf(setup.getMessage()));
            } else if (outcome.failure() != null) {
                failure = outcome.failure();
            } else {
                openings.add(outcome.opensAt());
            }
        }
        if (openings.size() < mustAnswer && failure != null) {
            String count =
                    mustAnswer > 1 ? "Only " + openings.size() + " of " + parts.size() + " servers answer. " : "";
            throw new StoreUnavailableException(count + failure.getMessage());
        }
        long now = System.nanoTime();
        return openings.stream()
                .map(at -> at - now)
                .sorted()
                .limit(mustGrant)
                .max(Comparator.naturalOrder())
                .orElse(0L);
    }
}
