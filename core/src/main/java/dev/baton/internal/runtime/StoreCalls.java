package dev.baton.internal.runtime;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Blocking calls to the store, for what is no claim: cells and inspection. The operations must be idempotent. */
public final class StoreCalls {
    private static final long FIRST_RETRY = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long SLOWEST_RETRY = TimeUnit.MILLISECONDS.toNanos(500);

    private final Settings settings;
    private final Scheduler scheduler;
    private final Lifecycle lifecycle;
    private final EventPublisher events;

    public StoreCalls(Settings settings, Scheduler scheduler, Lifecycle lifecycle, EventPublisher events) {
        this.settings = settings;
        this.scheduler = scheduler;
        this.lifecycle = lifecycle;
        this.events = events;
    }

    /** Returns the pause in nanoseconds before the next try, after this many failures in a row. */
    public static long retryDelay(int failures) {
        return Math.min(FIRST_RETRY << Math.min(failures - 1, 10), SLOWEST_RETRY);
    }

    public StoreException silence() {
        return new StoreUnavailableException(
                "The store did not answer within " + Durations.format(settings.requestTimeout()));
    }

    /** Tries once. */
    public <T> T once(Supplier<CompletableFuture<T>> operation) {
        return uninterruptibly(Duration.ZERO, operation);
    }

    public <T> T uninterruptibly(Duration wait, Supplier<CompletableFuture<T>> operation) {
        try {
            return retry(Deadline.of(scheduler.now(), settings, wait, false), operation);
        } catch (InterruptedException e) {
            throw new AssertionError("An uninterruptible wait was interrupted", e);
        }
    }

    /** Tries until the wait is over, and then throws the last failure. */
    public <T> T retry(Deadline deadline, Supplier<CompletableFuture<T>> operation) throws InterruptedException {
        // Interruptible calls are waits, which end at close. The others finish a holder's work.
        CompletableFuture<?> dismissed = deadline.interruptible() ? lifecycle.closed() : new CompletableFuture<>();
        for (int failures = 1; ; failures++) {
            if (dismissed.isDone() || lifecycle.isStopped()) {
                throw Lifecycle.closedError();
            }
            CompletableFuture<T> reply = Futures.start(operation);
            long limit = Math.min(deadline.lastChanceNanos(), deadline.lastChanceLeft(scheduler.now()));
            if (deadline.await(CompletableFuture.anyOf(reply, dismissed), limit) && !reply.isDone()) {
                throw Lifecycle.closedError();
            }
            StoreException failure = reply.isDone()
                    ? reply.handle((result, error) -> error == null ? null : Futures.storeFailure(error))
                            .join()
                    : silence();
            if (failure == null) {
                events.storeAnswered();
                return reply.join();
            }
            events.storeFailed(failure);
            long left = deadline.waitLeft(scheduler.now());
            if (left <= 0 || failure instanceof StoreSetupException) {
                throw restate("", failure);
            }
            deadline.await(dismissed, Math.min(left, StoreCalls.retryDelay(failures)));
        }
    }

    /** One failure may reach many callers, and each gets an exception of the same type with its own stack trace. */
    public static StoreException restate(String context, StoreException failure) {
        String message = context + failure.getMessage();
        return failure instanceof StoreSetupException
                ? new StoreSetupException(message, failure)
                : new StoreUnavailableException(message, failure);
    }
}
