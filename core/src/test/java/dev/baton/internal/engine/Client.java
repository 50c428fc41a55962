package dev.baton.internal.engine;

import dev.baton.LockKind;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.Scheduler;
import dev.baton.internal.runtime.Settings;
import dev.baton.spi.AcquireHook;
import dev.baton.spi.StoredClaim;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** One process in a {@link World}: a real engine on default settings, whose clocks and timer are the world's. */
final class Client implements Scheduler {
    static final Duration LEASE = Duration.ofSeconds(10);
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    final Wire wire;
    final LockEngine engine;

    private final World world;
    private long frozenUntil;
    /** Time that the monotonic clock has missed. */
    private long suspended;

    Client(World world) {
        this(world, LEASE);
    }

    Client(World world, Duration lease) {
        this.world = world;
        this.wire = new Wire(world, this);
        Settings settings =
                new Settings("default", "test", lease, TIMEOUT, LEASE, LEASE, List.of(), new AcquireHook() {});
        this.engine = new LockEngine(wire::open, settings, this, false);
    }

    /** A call as a blocked thread makes it, with the world's events in place of the thread. */
    final class Call {
        final Waiter request;
        final LocalQueue line;
        final long startedAt = world.nanos();
        final CompletableFuture<HoldState> result = new CompletableFuture<>();

        private Call(LockSpec want, Duration wait) {
            Deadline deadline = engine.deadline(wait, true);
            request = new Waiter(engine, want, deadline, "thread", null);
            line = engine.submit(request);
            if (!deadline.isEndless()) {
                Future<?> timeUp = schedule(deadline.waitLeft(now()), () -> line.timeUp(request));
                Future<?> giveUp = schedule(deadline.lastChanceLeft(now()), () -> line.giveUp(request));
                result.whenComplete((tenure, error) -> {
                    timeUp.cancel(false);
                    giveUp.cancel(false);
                });
            }
            request.outcome.thenRun(() -> {
                try {
                    result.complete(request.conclude());
                } catch (RuntimeException e) {
                    result.completeExceptionally(e);
                }
            });
        }

        boolean holds() {
            return result.isDone() && !result.isCompletedExceptionally() && tenure().validNanos() > 0;
        }

        HoldState tenure() {
            return result.getNow(null);
        }

        Throwable failure() {
            return result.handle((tenure, error) -> error).getNow(null);
        }

        void interrupt() {
            line.cancel(request);
        }
    }

    Call call(LockSpec want, Duration wait) {
        return new Call(want, wait);
    }

    Call lock(String name, Duration wait) {
        return call(LockSpec.lock(name, LockKind.EXCLUSIVE), wait);
    }

    List<StoredClaim> stored(String name) {
        return wire.direct().inspect(name).join();
    }

    /** As SIGSTOP: nothing runs, but the clocks go on. */
    void freeze(Duration time) {
        frozenUntil = Math.max(frozenUntil, world.nanos() + time.toNanos());
    }

    /** As a closed laptop: nothing runs, and the monotonic clock does not see the time go by. */
    void suspend(Duration time) {
        freeze(time);
        world.pass(time.minusNanos(1));
        suspended += time.toNanos() - 1;
    }

    boolean isFrozen() {
        return world.nanos() < frozenUntil;
    }

    @Override
    public Moment now() {
        // An origin next to the overflow shows up any comparison that is not a subtraction.
        return new Moment(
                Long.MAX_VALUE - 1_000_000_000L + world.nanos() - suspended,
                world.instant().toEpochMilli());
    }

    @Override
    public Future<?> schedule(long delayNanos, Runnable task) {
        return world.after(delayNanos, () -> {
            if (isFrozen()) {
                schedule(frozenUntil - world.nanos(), task);
            } else {
                task.run();
            }
        });
    }

    @Override
    public void execute(Runnable task) {
        schedule(0, task);
    }

    @Override
    public void alert(Runnable callback) {
        schedule(0, callback);
    }

    @Override
    public void close() {}
}
