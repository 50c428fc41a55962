package dev.baton.internal.primitives;

import dev.baton.Candidacy;
import dev.baton.Hold;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Scheduler;
import dev.baton.support.AsyncLogger;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Repeats one cycle: wait for the lock, call onElected, wait for the term to end, call onDeposed, release. */
final class DefaultCandidacy implements Candidacy {
    private static final Logger log = AsyncLogger.of(DefaultCandidacy.class);
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.SECONDS.toNanos(1);

    private final Engine engine;
    private final LockSpec spec;
    private final Consumer<Hold> onElected;
    private final Runnable onDeposed;
    private final Runnable stop = this::stop;
    private final String threadName = ClientIdentity.nameOf(Thread.currentThread());

    private volatile boolean stopped;
    private volatile @Nullable CompletableFuture<Hold> acquisition;
    private volatile @Nullable Term term;
    private volatile @Nullable Thread inCallback;

    DefaultCandidacy(Engine engine, LockSpec spec, Consumer<Hold> onElected, Runnable onDeposed) {
        this.engine = engine;
        this.spec = spec;
        this.onElected = onElected;
        this.onDeposed = onDeposed;
    }

    Candidacy start() {
        engine.lifecycle().checkOpen();
        engine.lifecycle().addCloseAction(stop);
        join();
        return this;
    }

    private void join() {
        if (stopped) {
            return;
        }
        CompletableFuture<Hold> next = engine.acquireInBackground(spec, Durations.FOREVER, threadName);
        acquisition = next;
        if (stopped) {
            next.cancel(false);
        }
        next.whenCompleteAsync(
                (hold, error) -> {
                    if (hold != null) {
                        serve(new Term(hold));
                    } else if (!stopped && !engine.lifecycle().isClosed()) {
                        log.warn(
                                "Cannot join the election {}, and will try again in 1s: {}",
                                Names.quote(spec.name()),
                                error.getMessage());
                        engine.scheduler().schedule(PAUSE_AFTER_FAILURE, this::join);
                    }
                },
                engine.scheduler()::execute);
    }

    private void serve(Term won) {
        term = won;
        if (stopped) {
            won.close();
            finish(won, 0);
            return;
        }
        won.hold.onLost(won::close);
        boolean started = call(() -> onElected.accept(won));
        if (!started) {
            won.close();
        }
        won.over.thenRunAsync(
                () -> {
                    call(onDeposed);
                    finish(won, started ? 0 : PAUSE_AFTER_FAILURE);
                },
                engine.scheduler()::alert);
    }

    private boolean call(Runnable callback) {
        inCallback = Thread.currentThread();
        try {
            callback.run();
            return true;
        } catch (Throwable e) {
            log.error("A callback of the election {} failed, so its term is over", Names.quote(spec.name()), e);
            return false;
        } finally {
            inCallback = null;
        }
    }

    /** This must not block, because an outage ends all terms at once and each would take up a thread. */
    private void finish(Term over, long pauseNanos) {
        Scheduler scheduler = engine.scheduler();
        long limit = engine.settings().requestTimeout().toNanos();
        Futures.runWhenDone(scheduler, scheduler::alert, over.hold.closeAsync(), limit, () -> {
            if (!stopped) {
                scheduler.schedule(pauseNanos, this::join);
            }
            over.released.complete(null);
        });
    }

    @Override
    public Optional<Hold> term() {
        return Optional.<Hold>ofNullable(term).filter(Hold::isValid);
    }

    @Override
    public void resign() {
        Term current = term;
        if (current != null) {
            current.close();
        }
    }

    private void stop() {
        stopped = true;
        engine.lifecycle().removeCloseAction(stop);
        CompletableFuture<Hold> open = acquisition;
        if (open != null) {
            open.cancel(false);
        }
        resign();
    }

    @Override
    public void close() {
        stop();
        Term last = term;
        if (last != null && !Thread.currentThread().equals(inCallback)) {
            Futures.awaitUninterruptibly(
                    last.released, engine.settings().shutdownGrace().toNanos());
        }
    }

    /** The leader's view of its hold. It turns invalid as soon as the term is over, which is before the release. */
    private static final class Term implements Hold {
        final Hold hold;
        final CompletableFuture<Void> over = new CompletableFuture<>();
        final CompletableFuture<Void> released = new CompletableFuture<>();

        Term(Hold hold) {
            this.hold = hold;
        }

        @Override
        public Map<String, Long> tokens() {
            return hold.tokens();
        }

        @Override
        public boolean isExclusive() {
            return true;
        }

        @Override
        public Duration validFor() {
            return over.isDone() ? Duration.ZERO : hold.validFor();
        }

        @Override
        public void onLost(Runnable callback) {
            hold.onLost(callback);
        }

        @Override
        public void close() {
            over.complete(null);
        }

        @Override
        public CompletableFuture<Void> closeAsync() {
            close();
            return released.copy();
        }
    }
}
