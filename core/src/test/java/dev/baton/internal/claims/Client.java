package dev.baton.internal.claims;

import dev.baton.LockKind;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.Scheduler;
import dev.baton.internal.runtime.Settings;
import dev.baton.spi.AcquireHook;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** One process in a {@link World}. It has real queues and claims on default settings, and the world's clocks and timer. */
final class Client implements Scheduler {
    static final Duration LEASE = Duration.ofSeconds(10);
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** How long a parked thread takes to run again. */
    static final long WAKE_UP = 40_000;

    final Network network;
    final ClientContext context;
    final ClaimRegistry registry = new ClaimRegistry();
    final LocalQueues queues;
    private final World world;
    private long frozenUntil;

    /** The time that the monotonic clock has missed. */
    private long suspended;

    Client(World world) {
        this(world, LEASE);
    }

    Client(World world, Duration lease) {
        this.world = world;
        this.network = new Network(world, this, registry, lease);
        Settings settings =
                new Settings("default", "test", lease, TIMEOUT, LEASE, LEASE, List.of(), new AcquireHook() {}, null);
        this.context = ClientContext.of(settings, this, new ClientIdentity("test", world.random::nextLong));
        this.queues = new LocalQueues(context, network, registry);
    }

    /** One call for one name, with the world's events in place of a thread. */
    final class Call {
        final Waiter waiter;
        final CompletableFuture<HoldState> result = new CompletableFuture<>();

        Call(LockSpec spec, Duration wait, boolean blocking) {
            Moment now = now();
            Deadline deadline = Deadline.of(now, context.settings(), wait, true);
            waiter = new Waiter(spec, deadline, now, "thread", null, blocking, this::wakeUp);
        }

        Call start() {
            queues.submit(waiter);
            if (!waiter.deadline.isEndless() && !result.isDone()) {
                Future<?> timeUp = schedule(waiter.deadline.waitLeft(now()), waiter::timeUp);
                Future<?> giveUp = schedule(waiter.deadline.lastChanceLeft(now()), waiter::giveUp);
                result.whenComplete((hold, error) -> {
                    timeUp.cancel(false);
                    giveUp.cancel(false);
                });
            }
            return this;
        }

        private void wakeUp() {
            if (waiter.hold() != null) {
                result.complete(waiter.hold());
            } else if (waiter.isDone()) {
                result.completeExceptionally(waiter.error());
            } else {
                schedule(WAKE_UP, waiter::acceptInvitation);
            }
        }

        boolean holds() {
            return waiter.hold() != null && hold().validNanos() > 0;
        }

        HoldState hold() {
            return waiter.hold();
        }

        CompletableFuture<?> release() {
            return hold().release(true);
        }

        Throwable failure() {
            return result.handle((hold, error) -> error).getNow(null);
        }
    }

    Call call(LockSpec spec, Duration wait) {
        return new Call(spec, wait, false).start();
    }

    Call lock(String name, Duration wait) {
        return call(LockSpec.lock(name, LockKind.EXCLUSIVE), wait);
    }

    /** Starts a call whose thread blocks, so that it may overtake and be overtaken. */
    Call block(LockSpec spec) {
        return new Call(spec, Durations.FOREVER, true).start();
    }

    /** Works as SIGSTOP does: nothing runs, but the clocks go on. */
    void freeze(Duration time) {
        frozenUntil = Math.max(frozenUntil, world.nanos() + time.toNanos());
    }

    /** Works as closing a laptop does: nothing runs, and the monotonic clock does not see the time go by. */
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
        return new Moment(Long.MAX_VALUE - 1_000_000_000L + world.nanos() - suspended, world.wallMillis());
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
    public void alert(Runnable task) {
        schedule(0, task);
    }

    @Override
    public void close() {}
}
