package dev.baton.internal.runtime;

import dev.baton.LimitExceededException;
import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends the requests that are not claims: those for cells and inspection. It adds the request timeout and the retries, so the
 * operations must be idempotent. Its futures complete on I/O and timer threads, and must not be handed to users.
 */
public final class StoreCalls {
    private static final long FIRST_RETRY = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long SLOWEST_RETRY = TimeUnit.MILLISECONDS.toNanos(500);

    /** One step of a call can take several requests, one after another. */
    private static final int TIMEOUTS_PER_STEP = 6;

    private final Settings settings;
    private final Scheduler scheduler;
    private final Lifecycle lifecycle;
    private final EventPublisher events;
    private final Set<CompletableFuture<?>> pending = ConcurrentHashMap.newKeySet();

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

    /** Tries once, and blocks for the answer. */
    public <T> T once(Supplier<CompletableFuture<T>> operation) {
        return await(send(operation));
    }

    /** Tries once. */
    public <T> CompletableFuture<T> send(Supplier<CompletableFuture<T>> operation) {
        return sendWhile(() -> 0, operation);
    }

    /** Tries until {@code time} is over, and then fails with the last failure. Cancelling the future stops the retries. */
    public <T> CompletableFuture<T> sendFor(Duration time, Supplier<CompletableFuture<T>> operation) {
        Moment start = scheduler.now();
        long nanos = Durations.cap(time).toNanos();
        return sendWhile(() -> nanos - scheduler.now().since(start), operation);
    }

    /** Tries again after each failure, for as long as {@code nanosLeft} is positive. */
    @SuppressWarnings("CollectionUndefinedEquality") // Futures are compared by identity.
    public <T> CompletableFuture<T> sendWhile(LongSupplier nanosLeft, Supplier<CompletableFuture<T>> operation) {
        CompletableFuture<T> result = new CompletableFuture<>();
        pending.add(result);
        result.whenComplete((value, error) -> pending.remove(result));
        attempt(result, nanosLeft, operation, 1);
        return result;
    }

    private <T> void attempt(
            CompletableFuture<T> result, LongSupplier nanosLeft, Supplier<CompletableFuture<T>> operation, int number) {
        if (lifecycle.isStopped()) {
            result.completeExceptionally(Lifecycle.closedError());
        }
        if (result.isDone()) {
            return;
        }
        withTimeout(Futures.start(operation).copy()).whenComplete((value, error) -> {
            if (error == null) {
                events.storeAnswered();
                result.complete(value);
            } else if (Futures.unwrap(error) instanceof LimitExceededException refused) {
                result.completeExceptionally(refused);
            } else if (!lifecycle.isStopped()) {
                StoreException failure = Futures.storeFailure(error);
                events.storeFailed(failure);
                long left = nanosLeft.getAsLong();
                if (left <= 0 || failure instanceof StoreSetupException) {
                    result.completeExceptionally(failure);
                } else {
                    scheduler.schedule(
                            Math.min(left, retryDelay(number)),
                            () -> attempt(result, nanosLeft, operation, number + 1));
                }
            }
        });
    }

    /** The limit is a little under the request timeout, so that a blocked caller has returned by then. */
    private <T> CompletableFuture<T> withTimeout(CompletableFuture<T> reply) {
        if (!reply.isDone()) {
            long timeout = settings.requestTimeout().toNanos();
            Future<?> timer = scheduler.schedule(timeout - timeout / 20, () -> reply.completeExceptionally(silence()));
            reply.whenComplete((value, error) -> timer.cancel(false));
        }
        return reply;
    }

    /** Fails the requests that are still open, once the client has left the store and its timer has stopped. */
    public void failPending() {
        if (lifecycle.isStopped()) {
            pending.forEach(request -> request.completeExceptionally(Lifecycle.closedError()));
        }
    }

    /**
     * Returns the time after which a step that has not ended never will. That happens when the heap is full while one future
     * completes the next, so a blocked caller must not rely on the timeouts of the requests alone.
     */
    public long longestStepNanos() {
        return TIMEOUTS_PER_STEP * settings.requestTimeout().toNanos();
    }

    public static StoreUnavailableException stalled() {
        return new StoreUnavailableException(
                "The call got neither an answer nor a timeout, which can happen while the heap is full. Try again.");
    }

    /** Blocks for the result of a few requests, without regard to interrupts. */
    public <T extends @Nullable Object> T await(CompletableFuture<T> result) {
        if (!Futures.awaitUninterruptibly(result, longestStepNanos())) {
            throw stalled();
        }
        return join(result);
    }

    /** Blocks without a limit. A failure of the store gets the stack trace of this thread. */
    public static <T extends @Nullable Object> T join(CompletableFuture<T> result) {
        try {
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof StoreException failure) {
                throw restate("", failure);
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** One failure may reach many callers, and each gets an exception of the same type with its own stack trace. */
    public static StoreException restate(String context, StoreException failure) {
        String message = context + failure.getMessage();
        return failure instanceof StoreUnavailableException unavailable
                ? new StoreUnavailableException(
                        message, failure, unavailable.retryAfter().orElse(null))
                : new StoreSetupException(message, failure);
    }
}
