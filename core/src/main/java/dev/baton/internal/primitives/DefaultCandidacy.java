package dev.baton.internal.primitives;

import dev.baton.Candidacy;
import dev.baton.Hold;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Futures;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Goes round and round: wait for the lock, announce the term, await its end, announce that, release. */
final class DefaultCandidacy implements Candidacy {
    private static final Logger log = LoggerFactory.getLogger(DefaultCandidacy.class);
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.SECONDS.toNanos(1);

    private final Engine engine;
    private final LockSpec spec;
    private final Consumer<Hold> onElected;
    private final Runnable onDeposed;
    private final Runnable stop = this::stop;
    private final String threadName = ClientIdentity.nameOf(Thread.currentThread());

    private volatile boolean stopped;
    private volatile @Nullable CompletableFuture<Hold> bid;
    private volatile @Nullable Term term;
    private volatile @Nullable Thread inCallback;

    private DefaultCandidacy(Engine engine, LockSpec spec, Consumer<Hold> onElected, Runnable onDeposed) {
        this.engine = engine;
        this.spec = spec;
        this.onElected = onElected;
        this.onDeposed = onDeposed;
    }

    static Candidacy stand(Engine engine, LockSpec spec, Consumer<Hold> onElected, Runnable onDeposed) {
        engine.lifecycle().checkOpen();
        DefaultCandidacy candidate = new DefaultCandidacy(engine, spec, onElected, onDeposed);
        engine.lifecycle().addCloseAction(candidate.stop);
        candidate.bid();
        return candidate;
    }

    private void bid() {
        if (stopped) {
            return;
        }
        CompletableFuture<Hold> next = engine.acquireInBackground(spec, Durations.FOREVER, threadName);
        bid = next;
        if (stopped) {
            next.cancel(false);
        }
        next.whenCompleteAsync(
                (hold, error) -> {
                    if (hold != null) {
                        serve(new Term(hold));
                    } else if (!stopped && !engine.lifecycle().isClosed()) {
                        log.warn("Cannot stand for the {}, and will try again: {}", spec, error.getMessage());
                        engine.scheduler().schedule(PAUSE_AFTER_FAILURE, this::bid);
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
        won.over
                .thenRunAsync(() -> call(onDeposed), engine.scheduler()::alert)
                .thenRunAsync(() -> finish(won, started ? 0 : PAUSE_AFTER_FAILURE), engine.scheduler()::execute);
    }

    private boolean call(Runnable callback) {
        inCallback = Thread.currentThread();
        try {
            callback.run();
            return true;
        } catch (RuntimeException | Error e) {
            log.error("A callback of the election for the {} failed, so its term is over", spec, e);
            return false;
        } finally {
            inCallback = null;
        }
    }

    /** Does not block: an outage ends all terms at once, and they would take up every worker. */
    private void finish(Term over, long pauseNanos) {
        Runnable done = () -> over.released.complete(null);
        over.hold.closeAsync().whenComplete((released, lost) -> done.run());
        engine.scheduler().schedule(engine.settings().requestTimeout().toNanos(), done);
        over.released.thenRun(() -> engine.scheduler().schedule(pauseNanos, this::bid));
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
        CompletableFuture<Hold> open = bid;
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
    }
}
