package dev.baton.internal.engine;

import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.LimitExceededException;
import dev.baton.internal.claims.CallSite;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.LowMemory;
import dev.baton.spi.StoredClaim;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Every kind of {@link DistributedLock}. The kinds differ only in their specs.
 *
 * @param outer the holds that asynchronous calls may re-enter
 */
record DefaultLock(
        LockRuntime runtime, List<LockSpec> specs, @Nullable Duration maxHold, List<Hold> outer)
        implements DistributedLock {
    private static final int MAX_NAMES = 10_000;

    DefaultLock {
        if (specs.size() > MAX_NAMES) {
            throw new LimitExceededException(
                    "names per multi-lock",
                    "A multi-lock takes at most " + MAX_NAMES + " names, but " + specs.size()
                            + " were given. Split the work, or lock one name that stands for all of them.");
        }
    }

    @Override
    public List<String> names() {
        return specs.stream().map(LockSpec::name).toList();
    }

    @Override
    public Hold acquire(Duration wait) throws InterruptedException {
        return blocking(wait, true).acquire(true);
    }

    @Override
    public Optional<Hold> tryAcquire(Duration wait) throws InterruptedException {
        Hold hold = blocking(wait, true).tryAcquire(true);
        while (true) {
            try {
                return Optional.ofNullable(hold);
            } catch (OutOfMemoryError e) {
                LowMemory.pause(); // The hold would be leaked if this failed.
            }
        }
    }

    @Override
    public void lock() {
        try {
            blocking(Durations.FOREVER, false).acquire(false);
        } catch (InterruptedException e) {
            throw new AssertionError("An uninterruptible wait was interrupted", e);
        }
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        blocking(Durations.FOREVER, true).acquire(false);
    }

    @Override
    public boolean tryLock() {
        try {
            return blocking(Duration.ZERO, false).tryAcquire(false) != null;
        } catch (InterruptedException e) {
            throw new AssertionError("An uninterruptible wait was interrupted", e);
        }
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        return blocking(Duration.ofNanos(unit.toNanos(time)), true).tryAcquire(false) != null;
    }

    private BlockingAcquisition blocking(Duration wait, boolean interruptible) {
        return new BlockingAcquisition(runtime, specs, wait, maxHold, interruptible);
    }

    @Override
    public CompletableFuture<Hold> acquireAsync(Duration wait) {
        return HoldFuture.of(async(wait).start(CallSite.ofCaller()));
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> callAsync(
            Duration wait, Function<? super Hold, ? extends CompletionStage<T>> body) {
        Objects.requireNonNull(body, "body");
        AsyncAcquisition acquisition = async(wait);
        // The body is attached before the start, so that it never runs on the caller's thread.
        CompletableFuture<T> result = AsyncCall.run(acquisition.result, body);
        acquisition.start(null);
        return result;
    }

    private AsyncAcquisition async(Duration wait) {
        String threadName = ClientIdentity.nameOf(Thread.currentThread());
        return new AsyncAcquisition(runtime, specs, wait, maxHold, threadName, outer, true);
    }

    @Override
    public void unlock() {
        ThreadHolds holds = ThreadHolds.ofCurrentThread(runtime.threadHolds());
        if (specs.size() == 1) {
            // This path allocates nothing before the release, so a full heap cannot leave the lock held.
            DefaultHold.exitAndWait(runtime, entered(holds, specs.get(0)).asList, false);
        } else {
            DefaultHold.exitAndWait(
                    runtime, specs.stream().map(spec -> entered(holds, spec)).toList(), false);
        }
    }

    private static ReentrantHold entered(ThreadHolds holds, LockSpec spec) {
        ReentrantHold hold = holds.find(spec.name(), spec.exclusive());
        if (hold == null || hold.userEntries() == 0) {
            throw new IllegalMonitorStateException("This thread does not hold the " + spec);
        }
        return hold;
    }

    @Override
    public boolean isHeldByCurrentThread() {
        return getHoldCount() > 0;
    }

    @Override
    public int getHoldCount() {
        ThreadHolds holds = ThreadHolds.ofCurrentThread(runtime.threadHolds());
        int count = Integer.MAX_VALUE;
        for (LockSpec spec : specs) {
            ReentrantHold hold = holds.find(spec.name(), spec.exclusive());
            if (hold != null && !hold.isValid()) {
                hold.userIsDone();
                count = 0;
            }
            // A hold that only a framework keeps open still belongs to this thread, and counts once.
            count = hold == null ? 0 : Math.min(count, Math.max(1, hold.userEntries()));
        }
        return count;
    }

    @Override
    public boolean isLocked() {
        return specs.stream().anyMatch(this::isLocked);
    }

    private boolean isLocked(LockSpec spec) {
        return runtime.context().calls().once(() -> runtime.store().inspect(spec.name())).stream()
                .filter(stored -> stored.grant() != 0)
                .map(StoredClaim::claim)
                .anyMatch(claim -> (claim.weight() == claim.capacity()) == spec.exclusive());
    }

    @Override
    public DistributedLock withMaxHold(Duration limit) {
        if (limit.isNegative() || limit.isZero()) {
            throw new IllegalArgumentException(
                    "The maximum hold time must be positive, but is " + Durations.format(limit));
        }
        return new DefaultLock(runtime, specs, Durations.cap(limit), outer);
    }

    @Override
    public DistributedLock reentering(List<Hold> holds) {
        return new DefaultLock(runtime, specs, maxHold, List.copyOf(holds));
    }

    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException("A distributed lock has no conditions. Use a latch instead.");
    }

    @Override
    public String toString() {
        return specs.size() == 1 ? specs.get(0).toString() : specs.toString();
    }
}
