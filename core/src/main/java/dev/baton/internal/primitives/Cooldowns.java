package dev.baton.internal.primitives;

import dev.baton.Cooldown;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.async.Stages;
import dev.baton.internal.codec.CooldownState;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Moment;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's cooldowns. A cooldown is a cell that expires: whoever creates it has started the period. */
public final class Cooldowns {
    private static final int MAX_REMEMBERED_STARTS = 10_000;

    private final Engine engine;
    private final Cells cells;
    private final CellRestorer restorer;
    private final Map<String, String> startsByThread = RecentValues.upTo(MAX_REMEMBERED_STARTS);

    /** The store's time in its latest answer, and the local time then. */
    private volatile @Nullable ClockReading clock;

    /** The latest loss of data after which the store's pause is known to be over. */
    private volatile Instant settledLoss = Instant.EPOCH;

    private record ClockReading(Instant storeTime, Moment localTime) {}

    public Cooldowns(Engine engine, Cells cells) {
        this.engine = engine;
        this.cells = cells;
        this.restorer = new CellRestorer(cells, engine.calls(), engine.scheduler());
    }

    public Cooldown cooldown(String name, Duration period) {
        if (period.compareTo(Duration.ofMillis(1)) < 0) {
            throw new IllegalArgumentException(
                    "The period of a cooldown must be at least 1ms, but is " + Durations.format(period));
        }
        return new DefaultCooldown(Names.check(name), Durations.cap(period));
    }

    /** Estimates the store's time, so that only a client's first start needs a second round trip. */
    private CompletableFuture<Instant> storeTime() {
        ClockReading last = clock;
        return last == null
                ? send(engine.store()::time)
                : CompletableFuture.completedFuture(
                        last.storeTime().plusNanos(engine.scheduler().now().since(last.localTime())));
    }

    private <T> CompletableFuture<T> send(Supplier<CompletableFuture<T>> operation) {
        return engine.calls().sendFor(engine.settings().requestTimeout().dividedBy(2), operation);
    }

    private final class DefaultCooldown implements Cooldown {
        private final String name;
        private final String key;
        private final Duration period;
        private final AtomicInteger starts = new AtomicInteger();
        private volatile boolean tried;
        private volatile @Nullable String lastStart;
        private volatile Duration retryAfter = Duration.ZERO;

        DefaultCooldown(String name, Duration period) {
            this.name = name;
            this.key = CooldownState.KEY_PREFIX + name;
            this.period = period;
        }

        @Override
        public boolean tryStart() {
            Optional<String> started = engine.calls().await(start());
            started.ifPresent(value -> startsByThread.put(threadKey(), value));
            return started.isPresent();
        }

        @Override
        public CompletableFuture<Boolean> tryStartAsync() {
            CompletableFuture<Optional<String>> started = Futures.start(this::start);
            return Stages.forCaller(
                    engine.scheduler(),
                    started.thenApply(Optional::isPresent),
                    () -> {},
                    unwanted -> started.join().ifPresent(this::undo));
        }

        /** Returns the value that this call has stored, or empty if a period is running. */
        private CompletableFuture<Optional<String>> start() {
            engine.lifecycle().checkOpen();
            tried = true;
            return storeTime().thenCompose(now -> {
                String value = new CooldownState(
                                engine.identity().nextId(), now.plus(period).toEpochMilli())
                        .write();
                return send(() -> cells.compareAndSet(key, null, value, period))
                        .thenCompose(cell -> decide(cell, value))
                        .whenComplete((started, error) -> {
                            if (error != null) {
                                undo(value);
                            }
                        });
            });
        }

        private CompletableFuture<Optional<String>> decide(Cell cell, String value) {
            clock = new ClockReading(cell.now(), engine.scheduler().now());
            if (!value.equals(cell.value())) {
                retryAfter = CooldownState.remaining(cell).orElse(Duration.ZERO);
                return CompletableFuture.completedFuture(Optional.empty());
            }
            return refuseIfForgotten(cell).thenApply(ignored -> {
                if (period.compareTo(CellRestorer.CHECK_INTERVAL) > 0) {
                    restorer.remember(cell, cell.now().plus(period), true, other -> false);
                }
                lastStart = value;
                starts.incrementAndGet();
                return Optional.of(value);
            });
        }

        /**
         * An absent cell proves nothing if the store has lost data within the last period. By the end of the store's pause,
         * short periods are over, and longer ones have been restored by the clients that started them.
         */
        private CompletableFuture<?> refuseIfForgotten(Cell cell) {
            Duration uncertainFor =
                    Duration.between(cell.now(), cell.remembersSince().plus(period));
            if (uncertainFor.isNegative() || !cell.remembersSince().isAfter(settledLoss)) {
                return Futures.DONE;
            }
            return send(engine.store()::status).thenAccept(status -> {
                if (!status.pausedFor().isZero()) {
                    Duration left = Collections.min(List.of(uncertainFor, status.pausedFor()));
                    throw new StoreUnavailableException(
                            "The store may have lost its data, so it cannot tell whether the"
                                    + " cooldown " + Names.quote(name) + " is running. Try again in "
                                    + Durations.format(left),
                            null,
                            left);
                }
                settledLoss = cell.remembersSince();
            });
        }

        /** Takes back a start that was not reported to its caller. */
        private void undo(String value) {
            restorer.forget(key, value);
            Duration limit = Collections.min(List.of(period, engine.settings().lease()));
            engine.calls().sendFor(limit, () -> cells.compareAndSet(key, value, null, null));
        }

        @Override
        public boolean reset() {
            return engine.calls().await(resetOwnStart());
        }

        @Override
        public CompletableFuture<Boolean> resetAsync() {
            return Stages.forCaller(engine.scheduler(), resetOwnStart(), () -> {});
        }

        private CompletableFuture<Boolean> resetOwnStart() {
            String own = tried && starts.get() <= 1 ? lastStart : startsByThread.get(threadKey());
            if (own == null) {
                return CompletableFuture.completedFuture(false);
            }
            restorer.forget(key, own);
            return send(() -> cells.compareAndSet(key, own, null, null)).thenApply(cell -> cell.value() == null);
        }

        @SuppressWarnings("deprecation") // threadId() needs Java 19.
        private String threadKey() {
            return Thread.currentThread().getId() + ":" + name;
        }

        @Override
        public Duration retryAfter() {
            return retryAfter;
        }

        @Override
        public boolean delete() {
            restorer.forget(key);
            return CellDeletion.delete(engine.calls(), cells, key, value -> value);
        }

        @Override
        public String toString() {
            return "cooldown " + Names.quote(name);
        }
    }
}
