package dev.baton.internal.claims;

import dev.baton.Baton;
import dev.baton.LockLostException;
import dev.baton.LossReason;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.JfrEvents;
import dev.baton.internal.runtime.LowMemory;
import dev.baton.internal.runtime.Moment;
import dev.baton.support.AsyncLogger;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One holder's use of a claim, with one token. It ends exactly once, as released or as lost. The public methods may be
 * called by any thread, and the others run inside a step of the queue.
 */
public final class HoldState {
    private static final Logger LOG = AsyncLogger.of(Baton.class);

    private record LossCallback(Object key, Runnable action) {}

    private record MaxHold(Moment from, long nanos, Future<?> timer) {}

    private record DropWatch(WeakReference<Object> handle, CallSite origin) {}

    final LockSpec spec;
    final String threadName;
    final @Nullable HoldOwner owner;
    private final long token;
    private final ClaimState claim;
    private final LocalQueue queue;
    private final ClientContext context;
    private final Moment start;
    private final JfrEvents.@Nullable Hold jfrEvent = JfrEvents.beginHold();
    private final List<LossCallback> callbacks = new ArrayList<>(0);

    /** Listeners hear of a loss only after the acquisition. Whichever of the two comes second reports the loss. */
    private final AtomicBoolean reportedOrLost = new AtomicBoolean();

    private volatile @Nullable Moment end;
    private volatile @Nullable LossReason lossReason;
    private volatile @Nullable MaxHold maxHold;
    private volatile @Nullable DropWatch dropWatch;

    HoldState(
            ClaimState claim,
            ClientContext context,
            LockSpec spec,
            long token,
            String threadName,
            @Nullable HoldOwner owner) {
        this.claim = claim;
        this.queue = claim.queue;
        this.context = context;
        this.spec = spec;
        this.token = token;
        this.threadName = threadName;
        this.owner = owner;
        this.start = queue.now();
    }

    public LockSpec spec() {
        return spec;
    }

    public long token() {
        return token;
    }

    /** Returns the nanoseconds of validity that are left, or zero. Nobody sees zero before the end is final. */
    public long validNanos() {
        while (true) {
            Moment now = context.now();
            long left = Math.min(claim.validNanos(now), timeLeft(now));
            if (end != null) {
                return 0;
            }
            if (left > 0) {
                return left;
            }
            queue.step(this::checkValidity);
        }
    }

    public @Nullable LossReason lossReason() {
        return lossReason;
    }

    public boolean endedBefore(long nanosAgo) {
        Moment ended = end;
        return ended != null && context.now().since(ended) > nanosAgo;
    }

    /** Returns the exception for a hold that is lost, with {@code advice} added to its message. */
    public LockLostException lostError(String advice) {
        LossReason reason = lossReason;
        return new LockLostException("The " + spec + " (token " + token + ") was lost"
                + (reason == null ? "" : " because " + reason.description()) + advice);
    }

    /** Tells the listeners of the acquisition. They hear nothing at all of a hold that is given back before this. */
    public void reportAcquired(Duration waited) {
        context.events().acquired(spec.name(), spec.kind(), waited);
        if (reportedOrLost.getAndSet(true)) {
            reportLoss();
        }
    }

    /** Starts a read hold on this writer's claim. If the writer leaves first, the claim is downgraded. */
    public HoldState addReader(LockSpec read) {
        List<HoldState> reader = new ArrayList<>(1);
        queue.step(() -> {
            checkValidity();
            if (end == null) {
                reader.add(claim.addHolder(read, token, threadName, owner));
            }
        });
        if (reader.isEmpty()) {
            throw lostError("");
        }
        return reader.get(0);
    }

    public void limitTo(Duration limit) {
        queue.step(() -> {
            if (end == null) {
                Future<?> timer = context.scheduler().schedule(limit.toNanos(), this::validNanos);
                maxHold = new MaxHold(queue.now(), limit.toNanos(), timer);
            }
        });
    }

    /** Logs a warning, which names {@code origin}, if {@code handle} is garbage while the hold is open. */
    public void warnIfDropped(Object handle, CallSite origin) {
        dropWatch = new DropWatch(new WeakReference<>(handle), origin);
    }

    /** Makes the renewer look at the claim soon, so that its label shows what the owner waits for. */
    public void refreshLabel() {
        claim.schedule.stopSkipping();
    }

    public void addLossCallback(Object key, Runnable action) {
        queue.step(() -> {
            checkValidity();
            if (lossReason != null) {
                queue.after(() -> context.scheduler().alert(action));
            } else if (end == null) {
                callbacks.add(new LossCallback(key, action));
            }
        });
    }

    public void removeLossCallbacks(Object key) {
        queue.step(() -> callbacks.removeIf(callback -> callback.key() == key));
    }

    /**
     * Ends the hold. Calling this again does no harm.
     *
     * @param mayBlock whether listeners may be called on this thread
     * @return a future that completes when other processes can have the lock, if it was given up
     */
    public CompletableFuture<?> release(boolean mayBlock) {
        boolean wasOpen = end == null;
        while (true) {
            try {
                CompletableFuture<?> free = queue.step(() -> leave("released"));
                if (wasOpen && lossReason == null && reportedOrLost.get()) {
                    wasOpen = false;
                    context.events().released(spec.name(), spec.kind(), heldFor(), mayBlock);
                }
                return free;
            } catch (OutOfMemoryError e) {
                LowMemory.pause();
            }
        }
    }

    void leave(String outcome) {
        checkValidity();
        if (end == null) {
            finish(outcome);
        }
        claim.removeHolder(this);
    }

    void tick() {
        checkValidity();
        DropWatch watch = dropWatch;
        if (end != null || (owner != null && !owner.thread.isAlive())) {
            lose(LossReason.THREAD_ENDED);
            claim.removeHolder(this);
        } else if (watch != null && watch.handle().refersTo(null)) {
            dropWatch = null;
            LOG.warn(
                    "A hold of the {} was dropped without being closed. Baton keeps renewing it, because its work may"
                            + " still be running. Close every hold, or use callAsync. It was taken at {}",
                    spec,
                    watch.origin());
        }
    }

    private void checkValidity() {
        claim.checkValidity();
        if (end == null && timeLeft(queue.now()) <= 0) {
            lose(LossReason.MAX_HOLD);
            claim.removeHolder(this);
        }
    }

    private long timeLeft(Moment now) {
        MaxHold limit = maxHold;
        return limit == null ? Long.MAX_VALUE : limit.nanos() - now.atMostSince(limit.from());
    }

    void lose(LossReason reason) {
        if (end == null) {
            List<LossCallback> due = List.copyOf(callbacks);
            queue.after(() -> {
                due.forEach(callback -> context.scheduler().alert(callback.action()));
                if (reportedOrLost.getAndSet(true)) {
                    reportLoss();
                }
            });
            lossReason = reason;
            finish(reason.name());
        }
    }

    private void reportLoss() {
        context.events().lost(spec.name(), spec.kind(), threadName, heldFor(), Objects.requireNonNull(lossReason));
    }

    private void finish(String outcome) {
        end = queue.now();
        callbacks.clear();
        MaxHold limit = maxHold;
        if (limit != null) {
            limit.timer().cancel(false);
        }
        JfrEvents.end(jfrEvent, spec.name(), spec.kind(), token, threadName, outcome);
    }

    private Duration heldFor() {
        return Duration.ofNanos(Objects.requireNonNull(end).since(start));
    }
}
