package dev.baton.internal.engine;

import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.internal.runtime.Futures;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** One entry into each of one or more tenures: what a user gets as a {@link Hold}. */
final class DefaultHold implements Hold {
    private final List<HoldState> tenures;
    private final boolean kept;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean watched;
    private volatile boolean lostBeforeClose;

    DefaultHold(List<HoldState> tenures) {
        this(tenures, false);
    }

    private DefaultHold(List<HoldState> tenures, boolean kept) {
        this.tenures = tenures;
        this.kept = kept;
    }

    /** Returns a further entry, which {@code unlock()} cannot undo. */
    static DefaultHold keep(HoldState tenure) {
        tenure.kept++;
        return new DefaultHold(List.of(tenure.reenter()), true);
    }

    /**
     * Undoes one entry into each tenure, last first, and waits for the store for at most one request timeout.
     *
     * @throws LockLostException after all that, if any of them was lost
     */
    static void exit(List<HoldState> tenures) {
        CompletableFuture<?> settled = exitQuietly(tenures);
        if (!settled.isDone()) {
            LockEngine engine = tenures.get(0).engine;
            engine.forReleases.briefly(settled);
            Futures.awaitUninterruptibly(
                    settled, engine.settings.requestTimeout().toNanos());
        }
        for (HoldState tenure : tenures) {
            if (tenure.isLost()) {
                throw tenure.lostError();
            }
        }
    }

    static CompletableFuture<?> exitQuietly(List<HoldState> tenures) {
        CompletableFuture<?> settled = Futures.DONE;
        for (int i = tenures.size() - 1; i >= 0; i--) {
            CompletableFuture<?> next = tenures.get(i).exit();
            settled = settled.isDone() ? next : CompletableFuture.allOf(settled, next);
        }
        return settled;
    }

    @Override
    public Map<String, Long> tokens() {
        if (tenures.size() == 1) {
            return Map.of(tenures.get(0).want.name(), tenures.get(0).token);
        }
        Map<String, Long> tokens = new LinkedHashMap<>();
        tenures.forEach(tenure -> tokens.put(tenure.want.name(), tenure.token));
        return Collections.unmodifiableMap(tokens);
    }

    @Override
    public boolean isExclusive() {
        return tenures.get(0).want.exclusive();
    }

    @Override
    public Duration validFor() {
        long least = Durations.FOREVER.toNanos();
        for (HoldState tenure : tenures) {
            least = Math.min(least, tenure.validNanos());
        }
        return closed.get() ? Duration.ZERO : Duration.ofNanos(least);
    }

    @Override
    public void onLost(Runnable callback) {
        Objects.requireNonNull(callback, "callback");
        watched = true;
        if (closed.get() && !lostBeforeClose) {
            return;
        }
        AtomicBoolean told = new AtomicBoolean();
        tenures.forEach(tenure -> tenure.onLost(this, () -> {
            if (told.compareAndSet(false, true)) {
                callback.run();
            }
        }));
    }

    @Override
    public void close() {
        ThreadHolds owner = tenures.get(0).owner;
        if (owner != null && !closed.get() && !owner.thread.equals(Thread.currentThread())) {
            throw new IllegalMonitorStateException("The " + tenures.get(0).want + " belongs to another thread");
        }
        if (!closed.compareAndSet(false, true)) {
            return;
        }
        if (kept) {
            tenures.get(0).kept--;
        }
        try {
            exit(stillEntered());
        } catch (LockLostException lost) {
            lostBeforeClose = true;
            throw lost;
        }
        if (watched) {
            tenures.forEach(tenure -> tenure.forgetCallbacksOf(this));
        }
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        CompletableFuture<Void> result = new CompletableFuture<>();
        ThreadHolds owner = tenures.get(0).owner;
        if (owner != null && !closed.get() && !owner.thread.equals(Thread.currentThread())) {
            return CompletableFuture.failedFuture(
                    new IllegalMonitorStateException("The " + tenures.get(0).want + " belongs to another thread"));
        }
        if (!closed.compareAndSet(false, true)) {
            return CompletableFuture.completedFuture(null);
        }
        if (kept) {
            tenures.get(0).kept--;
        }
        LockEngine engine = tenures.get(0).engine;
        CompletableFuture<?> released = exitQuietly(stillEntered());
        Runnable finish = () -> engine.scheduler.execute(() -> tenures.stream()
                .filter(HoldState::isLost)
                .findFirst()
                .ifPresentOrElse(lost -> result.completeExceptionally(lost.lostError()), () -> result.complete(null)));
        Future<?> timeout =
                engine.scheduler.schedule(engine.settings.requestTimeout().toNanos(), finish);
        released.thenRun(() -> {
            timeout.cancel(false);
            finish.run();
        });
        return result;
    }

    /** A thread may have undone this handle's entry with {@code unlock()}. */
    private List<HoldState> stillEntered() {
        for (HoldState tenure : tenures) {
            if (tenure.entries() <= tenure.kept) {
                return tenures.stream().filter(t -> t.entries() > t.kept).toList();
            }
        }
        return tenures;
    }

    @Override
    public String toString() {
        HoldState first = tenures.get(0);
        return "Hold of the " + first.want + " with token " + first.token
                + (tenures.size() > 1 ? ", and of " + (tenures.size() - 1) + " more" : "");
    }
}
