package dev.baton.reactor;

import dev.baton.DistributedLatch;
import dev.baton.DistributedLock;
import dev.baton.DistributedSemaphore;
import dev.baton.Hold;
import dev.baton.LockLostException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Runs a {@link Mono} or a {@link Flux} under a lock, without blocking any thread.
 *
 * <p>Each subscription takes the lock, subscribes to the body, and releases the lock when the body has completed, failed
 * or been cancelled. The subscriber sees the end after the release. If the hold is lost, the body is cancelled and the
 * subscriber gets {@link LockLostException}. Waiting fails as it does for {@link DistributedLock#call}.
 *
 * <p>The body's context carries its hold, so a nested call for the same name re-enters. Nested calls that run in parallel
 * all re-enter, and do not exclude each other.
 */
public final class ReactorLocks {
    private ReactorLocks() {}

    /** Runs the body under the lock, after waiting at most {@code wait} for it. Its value is emitted after the release. */
    public static <T> Mono<T> withLock(
            DistributedLock lock, Duration wait, Function<? super Hold, ? extends Mono<? extends T>> body) {
        return ReactorLocks.<T>withLockMany(lock, wait, body).singleOrEmpty();
    }

    /** Runs the body under the lock. Its elements are emitted as they come, while the lock is held. */
    public static <T> Flux<T> withLockMany(
            DistributedLock lock, Duration wait, Function<? super Hold, ? extends Publisher<? extends T>> body) {
        Objects.requireNonNull(lock, "lock");
        Objects.requireNonNull(wait, "wait");
        return withContext((context, start) -> lock.reentering(holds(context)).callAsync(wait, start::apply), body);
    }

    /** Works as {@link #withLock}, with permits of a semaphore. A nested call takes further permits. */
    public static <T> Mono<T> withPermits(
            DistributedSemaphore semaphore,
            int permits,
            Duration wait,
            Function<? super Hold, ? extends Mono<? extends T>> body) {
        return ReactorLocks.<T>withPermitsMany(semaphore, permits, wait, body).singleOrEmpty();
    }

    /** Works as {@link #withLockMany}, with permits of a semaphore. A nested call takes further permits. */
    public static <T> Flux<T> withPermitsMany(
            DistributedSemaphore semaphore,
            int permits,
            Duration wait,
            Function<? super Hold, ? extends Publisher<? extends T>> body) {
        Objects.requireNonNull(semaphore, "semaphore");
        Objects.requireNonNull(wait, "wait");
        return withHoldMany(start -> semaphore.callAsync(permits, wait, start::apply), body);
    }

    /**
     * Works as {@link #withLock}, with any method that runs a stage under a hold, such as a job's. The result is empty if
     * that method does not run the body.
     *
     * @param call is called for each subscription, with the function that starts the body
     */
    public static <T> Mono<T> withHold(
            Function<Function<Hold, CompletionStage<?>>, CompletableFuture<?>> call,
            Function<? super Hold, ? extends Mono<? extends T>> body) {
        return ReactorLocks.<T>withHoldMany(call, body).singleOrEmpty();
    }

    /** Works as {@link #withHold}, for a body with many elements. */
    public static <T> Flux<T> withHoldMany(
            Function<Function<Hold, CompletionStage<?>>, CompletableFuture<?>> call,
            Function<? super Hold, ? extends Publisher<? extends T>> body) {
        Objects.requireNonNull(call, "call");
        return withContext((context, start) -> call.apply(start), body);
    }

    private static <T> Flux<T> withContext(
            HoldSubscription.Call call, Function<? super Hold, ? extends Publisher<? extends T>> body) {
        Objects.requireNonNull(body, "body");
        return new Flux<>() {
            @Override
            public void subscribe(CoreSubscriber<? super T> subscriber) {
                new HoldSubscription<T>(subscriber, body).start(call);
            }
        };
    }

    /** Emits true when the latch is open, or false if it is still closed after {@code wait}. */
    public static Mono<Boolean> await(DistributedLatch latch, Duration wait) {
        return Mono.fromFuture(() -> latch.awaitAsync(wait));
    }

    /**
     * Lets the work run to its end once it has started, even if it is cancelled, and keeps the enclosing lock until then.
     * Use it for a write outside a Spring transaction, for blocking work on another scheduler, and for clean-up that takes
     * time. Reactor itself does not tell when these have ended after a cancellation.
     */
    public static <T> Mono<T> finishBeforeRelease(Mono<T> work) {
        return Mono.create(sink -> {
            CompletableFuture<Void> finished = new CompletableFuture<>();
            delayRelease(sink.contextView(), finished);
            // A release can have begun only after a cancellation, and then the work must not start.
            AtomicBoolean cancelled = new AtomicBoolean();
            sink.onCancel(() -> cancelled.set(true));
            Mono<T> started = cancelled.get() ? Mono.empty() : work;
            started.doFinally(signal -> finished.complete(null))
                    .subscribe(sink::success, sink::error, sink::success, Context.of(sink.contextView()));
        });
    }

    /**
     * Keeps the innermost lock of this context until the stage has ended. This is the form of {@link #finishBeforeRelease}
     * for frameworks.
     *
     * @return false if the context has no lock, or its release has begun
     */
    public static boolean delayRelease(ContextView context, CompletionStage<?> stage) {
        Activity activity = Activity.enter(context);
        if (activity != null) {
            stage.whenComplete((value, failure) -> activity.exit());
        }
        return activity != null;
    }

    /** Returns the innermost hold of this name around the subscriber, or nothing. */
    public static Mono<Hold> currentHold(String name) {
        return Mono.deferContextual(context -> Mono.justOrEmpty(holds(context).stream()
                .filter(hold -> hold.tokens().containsKey(name))
                .reduce((outer, inner) -> inner)));
    }

    /** Returns the holds in this context, with the innermost last. They are a list under the key {@code Hold.class}. */
    public static List<Hold> holds(ContextView context) {
        return context.<List<Hold>>getOrEmpty(Hold.class).orElse(List.of());
    }
}
