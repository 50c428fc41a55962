package dev.baton.spring.internal.reactive;

import dev.baton.reactor.ReactorLocks;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import kotlin.Unit;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.ThreadContextElement;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.reactive.ReactiveFlowKt;
import kotlinx.coroutines.reactor.ReactorFlowKt;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.util.context.ContextView;

/**
 * Converts between Kotlin's types and Reactor's. Cancelling such a publisher cancels its coroutine, but does not wait for
 * the coroutine's {@code finally} blocks. So this class also finds the coroutine's job, and keeps the lock until it ends.
 */
final class Coroutines {
    private Coroutines() {}

    static Object toFlow(Flux<Object> elements) {
        return ReactiveFlowKt.asFlow(elements);
    }

    /** With a context, its lock is kept until the collection has ended. */
    @SuppressWarnings("unchecked")
    static Flux<Object> toFlux(Object result, @Nullable ContextView context) {
        Flow<Object> flow = (Flow<Object>) result;
        Flow<Object> watched = (collector, continuation) -> {
            if (context != null) {
                delayRelease(context, continuation.getContext());
            }
            return flow.collect(collector, continuation);
        };
        return ReactorFlowKt.asFlux(watched, EmptyCoroutineContext.INSTANCE);
    }

    /** Spring starts a suspending function as a new coroutine, in the context of the continuation that is its last argument. */
    @SuppressWarnings("unchecked")
    static void awaitBeforeRelease(@Nullable Object[] arguments, ContextView context) {
        var caller = (Continuation<Object>) Objects.requireNonNull(arguments[arguments.length - 1]);
        CoroutineContext watched = caller.getContext().plus(new JobWatcher(context));
        arguments[arguments.length - 1] = new Continuation<Object>() {
            @Override
            public CoroutineContext getContext() {
                return watched;
            }

            @Override
            public void resumeWith(Object result) {
                caller.resumeWith(result);
            }
        };
    }

    private static void delayRelease(ContextView lock, CoroutineContext coroutine) {
        Job job = coroutine.get(Job.Key);
        if (job != null) {
            CompletableFuture<Void> ended = new CompletableFuture<>();
            ReactorLocks.delayRelease(lock, ended);
            job.invokeOnCompletion(failure -> {
                ended.complete(null);
                return Unit.INSTANCE;
            });
        }
    }

    /** Is called whenever a coroutine with this element gets a thread. The first one is the function's own coroutine. */
    private static final class JobWatcher extends AbstractCoroutineContextElement
            implements ThreadContextElement<Unit> {
        private final ContextView lock;
        private final AtomicBoolean found = new AtomicBoolean();

        /** Each watcher has a key of its own, because a method may have several annotations. */
        JobWatcher(ContextView lock) {
            super(new CoroutineContext.Key<JobWatcher>() {});
            this.lock = lock;
        }

        @Override
        public Unit updateThreadContext(CoroutineContext coroutine) {
            if (!found.getAndSet(true)) {
                delayRelease(lock, coroutine);
            }
            return Unit.INSTANCE;
        }

        @Override
        public void restoreThreadContext(CoroutineContext coroutine, Unit oldState) {}
    }
}
