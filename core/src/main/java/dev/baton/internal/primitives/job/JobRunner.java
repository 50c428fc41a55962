package dev.baton.internal.primitives.job;

import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.internal.async.AsyncWait;
import dev.baton.internal.async.CallerExecutor;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.Futures;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What differs between a blocking and an asynchronous call of a job: who holds the lock, and where the body runs. */
interface JobRunner {

    /** Returns the threads on which {@link #runBody} may be called. */
    Executor executor();

    CompletableFuture<Hold> acquire(AsyncWait wait, Duration limit);

    CompletableFuture<?> runBody(Hold hold);

    CompletableFuture<Void> release(Hold hold);

    /** Holds the lock on the caller's thread, so that the body can re-enter it, and frameworks can see it. */
    final class Blocking implements JobRunner, AutoCloseable {
        private final CallerExecutor executor = new CallerExecutor();
        private final DistributedLock lock;
        private final Consumer<Hold> body;
        private @Nullable Hold lastHold;

        Blocking(DistributedLock lock, Consumer<Hold> body) {
            this.lock = lock;
            this.body = body;
        }

        @Override
        public CallerExecutor executor() {
            return executor;
        }

        @Override
        public CompletableFuture<Hold> acquire(AsyncWait wait, Duration limit) {
            return CompletableFuture.supplyAsync(() -> acquireHere(limit), executor);
        }

        private Hold acquireHere(Duration limit) {
            try {
                lastHold = lock.acquire(limit);
                return lastHold;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException();
            }
        }

        @Override
        public CompletableFuture<?> runBody(Hold hold) {
            body.accept(hold);
            return Futures.DONE;
        }

        @Override
        public CompletableFuture<Void> release(Hold hold) {
            return CompletableFuture.runAsync(hold::close, executor);
        }

        /** Releases the lock if the call has ended without doing that. */
        @Override
        public void close() {
            if (lastHold != null) {
                lastHold.close();
            }
        }
    }

    /** Takes a hold that belongs to no thread, and calls the body on a callback thread. */
    record Async(Engine engine, LockSpec spec, String threadName, Function<Hold, ? extends CompletionStage<?>> body)
            implements JobRunner {
        @Override
        public Executor executor() {
            return engine.scheduler()::execute;
        }

        @Override
        public CompletableFuture<Hold> acquire(AsyncWait wait, Duration limit) {
            return wait.step(() -> engine.acquireInBackground(spec, limit, threadName));
        }

        @Override
        public CompletableFuture<?> runBody(Hold hold) {
            CompletionStage<?> stage =
                    Objects.requireNonNull(body.apply(hold), "The body of a job returned null instead of a stage");
            return Futures.DONE.thenCompose(ignored -> stage);
        }

        @Override
        public CompletableFuture<Void> release(Hold hold) {
            return hold.closeAsync();
        }
    }
}
