package dev.baton.internal.engine;

import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.LockTimeoutException;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every kind of {@link DistributedLock}. They differ only in what they want, and keep no state of their own. */
record DefaultLock(
        LockEngine engine, List<LockSpec> wants, @Nullable Duration maxHold) implements DistributedLock {

    @Override
    public DefaultHold acquire(Duration wait) throws InterruptedException {
        return new DefaultHold(take(wait, true));
    }

    @Override
    public CompletableFuture<Hold> acquireAsync(Duration wait) {
        return new AsyncAcquisition(engine, wants, wait, maxHold, ClientIdentity.nameOf(Thread.currentThread()))
                .startChecked();
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> callAsync(
            Duration wait, Function<? super Hold, ? extends CompletionStage<T>> body) {
        Objects.requireNonNull(body, "body");
        return AsyncCall.run(acquireAsync(wait), body);
    }

    @Override
    public DistributedLock reentering(List<Hold> outer) {
        return this;
    }

    @Override
    public List<String> names() {
        return wants.stream().map(LockSpec::name).toList();
    }

    @Override
    public boolean isLocked() {
        return wants.stream()
                .anyMatch(spec -> engine.calls.once(() -> engine.store.inspect(spec.name())).stream()
                        .anyMatch(stored -> stored.grant() != 0
                                && (stored.claim().weight() == stored.claim().capacity()) == spec.exclusive()));
    }

    @Override
    public void lock() {
        takeUninterruptibly(Durations.FOREVER);
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        take(Durations.FOREVER, true);
    }

    @Override
    public boolean tryLock() {
        try {
            takeUninterruptibly(Duration.ZERO);
            return true;
        } catch (LockTimeoutException busy) {
            return false;
        }
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        return tryAcquire(Duration.ofNanos(unit.toNanos(time))).isPresent();
    }

    private List<HoldState> take(Duration wait, boolean interruptible) throws InterruptedException {
        return new BlockingAcquisition(engine, engine.deadline(wait, interruptible)).take(wants, maxHold);
    }

    private void takeUninterruptibly(Duration wait) {
        try {
            take(wait, false);
        } catch (InterruptedException e) {
            throw new AssertionError("An uninterruptible wait was interrupted", e);
        }
    }

    @Override
    public void unlock() {
        ThreadHolds holds = ThreadHolds.ofCurrentThread(engine);
        List<HoldState> tenures = new ArrayList<>(wants.size());
        for (LockSpec want : wants) {
            HoldState tenure = holds.find(want.name(), want.exclusive());
            if (tenure == null || tenure.entries() <= tenure.kept) {
                throw new IllegalMonitorStateException("This thread does not hold the " + want);
            }
            tenures.add(tenure);
        }
        DefaultHold.exit(tenures);
    }

    @Override
    public boolean isHeldByCurrentThread() {
        return getHoldCount() > 0;
    }

    @Override
    public int getHoldCount() {
        ThreadHolds holds = ThreadHolds.ofCurrentThread(engine);
        int count = Integer.MAX_VALUE;
        for (LockSpec want : wants) {
            HoldState tenure = holds.find(want.name(), want.exclusive());
            if (tenure == null || tenure.validNanos() == 0) {
                return 0;
            }
            count = Math.min(count, tenure.entries());
        }
        return count;
    }

    @Override
    public DistributedLock withMaxHold(Duration limit) {
        if (limit.isNegative() || limit.isZero()) {
            throw new IllegalArgumentException(
                    "The maximum hold time must be positive, but is " + Durations.format(limit));
        }
        return new DefaultLock(engine, wants, Durations.cap(limit));
    }

    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException("A distributed lock has no conditions; a latch may serve instead");
    }

    @Override
    public String toString() {
        return wants.size() == 1 ? wants.get(0).toString() : wants.toString();
    }
}
