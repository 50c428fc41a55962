package dev.baton.reactor;

import dev.baton.Hold;
import dev.baton.LockLostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * One subscription to a body that runs under a hold. To Baton's {@code callAsync}, which takes and releases the hold, the
 * body is a stage. That stage ends when the body has ended and no thread is inside one of its signals any more. The
 * subscriber's last signal comes from {@code callAsync}'s result, so it follows the release and every element.
 */
final class HoldSubscription<T> implements Subscription {
    private static final boolean HAS_SPRING = HoldSubscription.class
                    .getClassLoader()
                    .getResource("org/springframework/transaction/reactive/TransactionContext.class")
            != null;

    /** Takes a hold, starts the body with it, and releases it when the body's stage has ended. */
    interface Call {
        CompletableFuture<?> apply(ContextView context, Function<Hold, CompletionStage<?>> startBody);
    }

    private enum State {
        WAITING,
        RUNNING,
        ENDED
    }

    private final CoreSubscriber<? super T> subscriber;
    private final Function<? super Hold, ? extends Publisher<? extends T>> body;
    private final AtomicReference<State> state = new AtomicReference<>(State.WAITING);
    /** Keeps the subscriber's demand until the body has started. */
    private final Operators.DeferredSubscription upstream = new Operators.DeferredSubscription();

    private final CompletableFuture<Void> stage = new CompletableFuture<>();
    private final Activity activity = new Activity(this::endStageAfterTransactions);
    private final @Nullable SpringTransactions transactions = HAS_SPRING ? new SpringTransactions() : null;
    /** Completes if the subscriber cancels before the body has started. */
    private final CompletableFuture<Void> withdrawn = new CompletableFuture<>();

    private volatile @Nullable Throwable bodyFailure;
    private volatile boolean lost;
    private volatile boolean cancelled;

    HoldSubscription(
            CoreSubscriber<? super T> subscriber, Function<? super Hold, ? extends Publisher<? extends T>> body) {
        this.subscriber = subscriber;
        this.body = body;
    }

    void start(Call call) {
        // An enclosing lock is released only after this one.
        Activity enclosing = Activity.enter(subscriber.currentContext());
        subscriber.onSubscribe(this);
        CompletableFuture<?> result = cancelled ? withdrawn : startCall(call);
        withdrawn.thenRun(() -> result.cancel(false));
        result.whenComplete((value, failure) -> {
            try {
                signalEnd(failure);
            } finally {
                if (enclosing != null) {
                    enclosing.exit();
                }
            }
        });
    }

    private CompletableFuture<?> startCall(Call call) {
        try {
            return call.apply(subscriber.currentContext(), this::startBody);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private CompletionStage<?> startBody(Hold hold) {
        if (!state.compareAndSet(State.WAITING, State.RUNNING)) {
            return CompletableFuture.failedFuture(new CancellationException());
        }
        hold.onLost(this::lose);
        activity.run(() -> {
            try {
                Flux.<T>from(Objects.requireNonNull(body.apply(hold), "The body returned null instead of a publisher"))
                        .subscribe(new BodySubscriber(hold));
            } catch (Throwable failure) {
                end(failure, true);
            }
        });
        return stage;
    }

    @Override
    public void request(long count) {
        activity.run(() -> upstream.request(count));
    }

    @Override
    public void cancel() {
        cancelled = true;
        if (state.compareAndSet(State.WAITING, State.ENDED)) {
            withdrawn.complete(null);
        } else {
            end(new CancellationException(), true);
        }
    }

    /** The stage ends normally, so that the result is the release's exception, which says why the hold was lost. */
    private void lose() {
        lost = true;
        end(null, true);
    }

    private void end(@Nullable Throwable failure, boolean cancelBody) {
        if (!state.compareAndSet(State.RUNNING, State.ENDED)) {
            return;
        }
        bodyFailure = failure;
        try {
            if (cancelBody) {
                upstream.cancel();
            }
        } finally {
            activity.exit();
        }
    }

    private void endStageAfterTransactions() {
        if (transactions == null) {
            endStage();
        } else {
            transactions.afterAll(this::endStage);
        }
    }

    private void endStage() {
        Throwable failure = bodyFailure;
        if (failure == null) {
            stage.complete(null);
        } else {
            stage.completeExceptionally(failure);
        }
    }

    private void signalEnd(@Nullable Throwable failure) {
        if (cancelled) {
            return;
        }
        if (failure != null) {
            Throwable cause = failure.getCause();
            subscriber.onError(failure instanceof CompletionException && cause != null ? cause : failure);
        } else if (lost) {
            subscriber.onError(new LockLostException("The hold was lost, so the work under it was cancelled."));
        } else {
            subscriber.onComplete();
        }
    }

    private final class BodySubscriber implements CoreSubscriber<T> {
        private final Hold hold;
        private final Context context;

        BodySubscriber(Hold hold) {
            List<Hold> holds = new ArrayList<>(ReactorLocks.holds(subscriber.currentContext()));
            holds.add(hold);
            this.hold = hold;
            Context entries = subscriber
                    .currentContext()
                    .put(Hold.class, List.copyOf(holds))
                    .put(Activity.class, activity);
            this.context = transactions == null ? entries : transactions.record(entries);
        }

        @Override
        public Context currentContext() {
            return context;
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            upstream.set(subscription);
        }

        @Override
        public void onNext(T element) {
            if (!hold.isValid() && state.get() == State.RUNNING) {
                lose();
            }
            if (state.get() == State.RUNNING && activity.enter()) {
                try {
                    subscriber.onNext(element);
                } finally {
                    activity.exit();
                }
            } else {
                Operators.onDiscard(element, context);
            }
        }

        @Override
        public void onError(Throwable failure) {
            end(failure, false);
        }

        @Override
        public void onComplete() {
            end(null, false);
        }
    }
}
