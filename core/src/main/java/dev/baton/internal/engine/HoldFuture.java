package dev.baton.internal.engine;

import dev.baton.Hold;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The future of {@code acquireAsync}. It notices when no user code will ever receive the hold, and then withdraws the
 * claim or releases the hold.
 *
 * <p>Callers usually return a derived stage, as in {@code acquireAsync(wait).thenAccept(...)}. If that stage is cancelled
 * or times out, the JDK does not tell its source and skips the function, so nobody would close the hold. This class
 * therefore watches the stages that are derived from it, and wraps their functions to see whether one got the hold.
 * Whenever it cannot know, it assumes that the hold was received, because a hold in use must never be released.
 */
@SuppressWarnings("CollectionUndefinedEquality") // Stages are compared by identity.
public final class HoldFuture extends CompletableFuture<Hold> {
    private final CompletableFuture<Hold> source;

    /** The derived stages that have not ended. */
    private final Set<CompletableFuture<?>> open = new HashSet<>();

    /** The open stages whose function is not wrapped, such as those of {@code thenCombine} and {@code copy}. */
    private final Set<CompletableFuture<?>> unwrapped = new HashSet<>();

    private int derived;
    private boolean received;
    private boolean unwanted;

    private HoldFuture(CompletableFuture<Hold> source) {
        this.source = source;
    }

    /** Wraps a future that withdraws its claim when it is cancelled, and that no other code depends on. */
    public static CompletableFuture<Hold> of(CompletableFuture<Hold> source) {
        HoldFuture future = new HoldFuture(source);
        source.whenComplete(future::sourceEnded);
        return future;
    }

    private void sourceEnded(@Nullable Hold hold, @Nullable Throwable error) {
        synchronized (this) {
            received |= hasUnknownDependents();
        }
        if (error != null) {
            super.completeExceptionally(error);
        } else if (!super.complete(hold) && hold != null) {
            hold.closeAsync();
        }
    }

    /** A blocked {@code get()}, or a stage that was made elsewhere as by {@code allOf}, shows only in this count. */
    private boolean hasUnknownDependents() {
        return getNumberOfDependents() > derived;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        CompletableFuture<U> stage = new CompletableFuture<>();
        synchronized (this) {
            derived++;
            open.add(stage);
            unwrapped.add(stage);
        }
        stage.whenComplete((value, error) -> stageEnded(stage));
        return stage;
    }

    private void stageEnded(CompletableFuture<?> stage) {
        synchronized (this) {
            open.remove(stage);
            received |= unwrapped.remove(stage) && isDone();
            if (received || !open.isEmpty() || hasUnknownDependents()) {
                return;
            }
            unwanted = true;
        }
        if (!cancel(false) && !isCompletedExceptionally()) {
            Hold hold = super.join();
            obtrudeException(new CancellationException());
            if (hold != null) {
                hold.closeAsync();
            }
        }
    }

    /** Notes that user code is about to get the hold, or throws if it has been released as unwanted. */
    private synchronized Hold receive(Hold hold) {
        if (hold != null && unwanted) {
            throw new CancellationException();
        }
        received |= hold != null;
        return hold;
    }

    private synchronized <U> CompletableFuture<U> wrapped(CompletableFuture<U> stage) {
        unwrapped.remove(stage);
        return stage;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean cancelled = super.cancel(mayInterruptIfRunning);
        source.cancel(false);
        return cancelled;
    }

    @Override
    public boolean complete(Hold value) {
        boolean completed = super.complete(value);
        source.cancel(false);
        return completed;
    }

    @Override
    public boolean completeExceptionally(Throwable error) {
        boolean completed = super.completeExceptionally(error);
        source.cancel(false);
        return completed;
    }

    // The JDK's timeouts add a stage of their own, which would look like user code. So they are set on the source.

    @Override
    public CompletableFuture<Hold> orTimeout(long timeout, TimeUnit unit) {
        source.orTimeout(timeout, unit);
        return this;
    }

    @Override
    public CompletableFuture<Hold> completeOnTimeout(Hold value, long timeout, TimeUnit unit) {
        source.completeOnTimeout(value, timeout, unit);
        return this;
    }

    @Override
    public Hold get() throws InterruptedException, ExecutionException {
        return receive(super.get());
    }

    @Override
    public Hold get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        return receive(super.get(timeout, unit));
    }

    @Override
    public Hold join() {
        return receive(super.join());
    }

    @Override
    public Hold getNow(Hold valueIfAbsent) {
        return isDone() ? join() : valueIfAbsent;
    }

    @Override
    public <U> CompletableFuture<U> thenApply(Function<? super Hold, ? extends U> fn) {
        return wrapped(super.thenApply(hold -> fn.apply(receive(hold))));
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super Hold, ? extends U> fn) {
        return thenApplyAsync(fn, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super Hold, ? extends U> fn, Executor executor) {
        return wrapped(super.thenApplyAsync(hold -> fn.apply(receive(hold)), executor));
    }

    @Override
    public CompletableFuture<Void> thenAccept(Consumer<? super Hold> fn) {
        return wrapped(super.thenAccept(hold -> fn.accept(receive(hold))));
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super Hold> fn) {
        return thenAcceptAsync(fn, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super Hold> fn, Executor executor) {
        return wrapped(super.thenAcceptAsync(hold -> fn.accept(receive(hold)), executor));
    }

    @Override
    public <U> CompletableFuture<U> thenCompose(Function<? super Hold, ? extends CompletionStage<U>> fn) {
        return wrapped(super.thenCompose(hold -> fn.apply(receive(hold))));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(Function<? super Hold, ? extends CompletionStage<U>> fn) {
        return thenComposeAsync(fn, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super Hold, ? extends CompletionStage<U>> fn, Executor executor) {
        return wrapped(super.thenComposeAsync(hold -> fn.apply(receive(hold)), executor));
    }

    @Override
    public <U> CompletableFuture<U> handle(BiFunction<? super Hold, Throwable, ? extends U> fn) {
        return wrapped(super.handle((hold, error) -> fn.apply(receive(hold), error)));
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(BiFunction<? super Hold, Throwable, ? extends U> fn) {
        return handleAsync(fn, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(
            BiFunction<? super Hold, Throwable, ? extends U> fn, Executor executor) {
        return wrapped(super.handleAsync((hold, error) -> fn.apply(receive(hold), error), executor));
    }

    @Override
    public CompletableFuture<Hold> whenComplete(BiConsumer<? super Hold, ? super Throwable> fn) {
        return wrapped(super.whenComplete((hold, error) -> fn.accept(receive(hold), error)));
    }

    @Override
    public CompletableFuture<Hold> whenCompleteAsync(BiConsumer<? super Hold, ? super Throwable> fn) {
        return whenCompleteAsync(fn, defaultExecutor());
    }

    @Override
    public CompletableFuture<Hold> whenCompleteAsync(
            BiConsumer<? super Hold, ? super Throwable> fn, Executor executor) {
        return wrapped(super.whenCompleteAsync((hold, error) -> fn.accept(receive(hold), error), executor));
    }
}
