package dev.baton.internal;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Blocking calls to the store, for what is no claim: cells and inspection. The operations must be idempotent. */
final class StoreCalls {
    private final Engine engine;

    StoreCalls(Engine engine) {
        this.engine = engine;
    }

    StoreException silence() {
        return new StoreUnavailableException(
                "The store did not answer within " + Durations.format(engine.settings.requestTimeout()));
    }

    /** Tries once. */
    <T> T once(Supplier<CompletableFuture<T>> operation) {
        return uninterruptibly(Duration.ZERO, operation);
    }

    <T> T uninterruptibly(Duration wait, Supplier<CompletableFuture<T>> operation) {
        try {
            return persist(Patience.of(engine, wait, false), operation);
        } catch (InterruptedException e) {
            throw new AssertionError("An uninterruptible wait was interrupted", e);
        }
    }

    /** Tries until the wait is over, and then throws the last failure. */
    <T> T persist(Patience patience, Supplier<CompletableFuture<T>> operation) throws InterruptedException {
        // Interruptible calls are waits, which end at close. The others finish a holder's work.
        CompletableFuture<?> dismissed = patience.interruptible() ? engine.closed : new CompletableFuture<>();
        for (int failures = 1; ; failures++) {
            if (dismissed.isDone() || engine.isStopped()) {
                throw Engine.closedError();
            }
            CompletableFuture<T> reply = Futures.start(operation);
            long limit = Math.min(patience.lastChanceNanos(), patience.lastChanceLeft(engine.scheduler.now()));
            if (patience.await(CompletableFuture.anyOf(reply, dismissed), limit) && !reply.isDone()) {
                throw Engine.closedError();
            }
            StoreException failure = reply.isDone()
                    ? reply.handle((result, error) -> error == null ? null : Futures.unavailable(error))
                            .join()
                    : silence();
            if (failure == null) {
                engine.events.storeAnswered();
                return reply.join();
            }
            engine.events.storeFailed(failure);
            long left = patience.waitLeft(engine.scheduler.now());
            if (left <= 0 || failure instanceof StoreSetupException) {
                throw restate("", failure);
            }
            patience.await(dismissed, Math.min(left, Pacing.retryDelay(failures)));
        }
    }

    /** One failure may reach many callers, and each gets an exception of the same type with its own stack trace. */
    static StoreException restate(String context, StoreException failure) {
        String message = context + failure.getMessage();
        return failure instanceof StoreSetupException
                ? new StoreSetupException(message, failure)
                : new StoreUnavailableException(message, failure);
    }
}
