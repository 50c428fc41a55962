package dev.baton.internal.engine;

import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.LossReason;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.codec.Label;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Moment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One holder's time with a claim: one token, from the first entry to the last exit. Users see it through {@link
 * DefaultHold}s. It ends exactly once, as released or as lost, inside a step of its line.
 */
final class HoldState {
    private static final long BEAT = TimeUnit.MILLISECONDS.toNanos(250);

    private record Watcher(Hold handle, Runnable callback) {}

    private record Limit(Moment from, long nanos, Future<?> timer) {}

    final LockSpec want;
    final long token;
    final String threadName;
    final @Nullable ThreadHolds owner;
    final LockEngine engine;

    private final ClaimState lease;
    private final LocalQueue line;
    private final Moment start;
    private final AtomicInteger entries = new AtomicInteger(1);
    private final JfrEvents.@Nullable Hold flight = JfrEvents.beginHold();
    private final List<Watcher> watchers = new ArrayList<>(0);

    /** How many of the entries are a framework's, and so not the thread's to unlock. Only the owner touches this. */
    int kept;

    private volatile boolean ended;
    private volatile @Nullable LossReason loss;
    private volatile @Nullable Limit limit;
    private DeadlockDetector.@Nullable Suspect told;

    HoldState(ClaimState lease, LockSpec want, long token, String threadName, @Nullable ThreadHolds owner) {
        this.lease = lease;
        this.line = lease.line;
        this.engine = line.engine;
        this.want = want;
        this.token = token;
        this.threadName = threadName;
        this.owner = owner;
        this.start = line.now();
    }

    // Called by holders

    /** Returns the nanoseconds of validity left, or zero. Nobody sees zero before the loss is final. */
    long validNanos() {
        while (true) {
            Moment now = engine.scheduler.now();
            long left = Math.min(lease.validNanos(now), timeLeft(now));
            if (ended) {
                return 0;
            }
            if (left > 0) {
                return left;
            }
            line.step(lease::checkValidity);
        }
    }

    void requireValid() {
        if (validNanos() == 0) {
            throw lostError();
        }
    }

    LockLostException lostError() {
        LossReason reason = loss;
        return new LockLostException("The " + want + " (token " + token + ") was lost"
                + (reason == null ? "" : " because " + reason.description()));
    }

    boolean isLost() {
        return loss != null;
    }

    int entries() {
        return entries.get();
    }

    HoldState reenter() {
        entries.updateAndGet(Math::incrementExact);
        return this;
    }

    /** Starts a read tenure on this writer's claim, which is downgraded if the writer leaves first. */
    HoldState joinAsReader(LockSpec read) {
        List<HoldState> reader = new ArrayList<>(1);
        line.step(() -> {
            lease.checkValidity();
            if (!ended) {
                reader.add(lease.enter(new HoldState(lease, read, token, threadName, owner)));
            }
        });
        if (reader.isEmpty()) {
            throw lostError();
        }
        engine.events.acquired(read, Duration.ZERO);
        return reader.get(0);
    }

    void limitTo(Duration maxHold) {
        line.step(() -> {
            if (!ended) {
                long nanos = maxHold.toNanos();
                limit = new Limit(
                        line.now(), nanos, engine.scheduler.schedule(nanos, () -> line.step(lease::checkValidity)));
            }
        });
    }

    /** Undoes one entry. The future completes when others can have the lock, if this gave it up. */
    CompletableFuture<?> exit() {
        if (entries.decrementAndGet() > 0) {
            validNanos();
            return Futures.DONE;
        }
        if (owner != null) {
            owner.remove(this);
        }
        return line.step(() -> {
            lease.checkValidity();
            if (!ended) {
                Duration held = end("released");
                line.after(() -> engine.events.released(want, held));
            }
            lease.leave(this);
        });
    }

    void callForKeeper() {
        lease.pacing.endRest();
    }

    void onLost(Hold handle, Runnable callback) {
        line.step(() -> {
            lease.checkValidity();
            if (isLost()) {
                line.after(() -> engine.scheduler.alert(callback));
            } else if (!ended) {
                watchers.add(new Watcher(handle, callback));
            }
        });
    }

    void forgetCallbacksOf(Hold handle) {
        line.step(() -> watchers.removeIf(watcher -> watcher.handle() == handle));
    }

    // Called inside a step

    long timeLeft(Moment now) {
        Limit max = limit;
        return max == null ? Long.MAX_VALUE : max.nanos() - now.atMostSince(max.from());
    }

    void lose(LossReason reason) {
        if (ended) {
            return;
        }
        loss = reason;
        List<Watcher> told = List.copyOf(watchers);
        Duration held = end(reason.name());
        line.after(() -> {
            told.forEach(watcher -> engine.scheduler.alert(watcher.callback()));
            engine.events.lost(want, threadName, held, reason);
        });
    }

    /** Gives back a tenure that never reached its caller. */
    void discard() {
        if (!ended) {
            end("cancelled");
        }
        lease.leave(this);
    }

    private Duration end(String how) {
        ended = true;
        watchers.clear();
        Limit max = limit;
        if (max != null) {
            max.timer().cancel(false);
        }
        JfrEvents.end(flight, want, token, threadName, how);
        return Duration.ofNanos(line.now().since(start));
    }

    boolean belongsTo(Thread thread) {
        return owner != null && owner.thread.equals(thread);
    }

    boolean isOrphaned() {
        return owner != null && !owner.thread.isAlive();
    }

    boolean isStalled() {
        return owner != null && owner.suspect != null;
    }

    /** Tells whether other processes need a fresh word on what this tenure's thread is waiting for. */
    boolean mustTellStall(long sinceLastTold) {
        DeadlockDetector.Suspect suspect = owner == null ? null : owner.suspect;
        return suspect != told || (suspect != null && suspect.inCycle && sinceLastTold >= BEAT);
    }

    /** Returns what to put in the label that is about to be sent. */
    Label.@Nullable Stall stall(long beat) {
        told = owner == null ? null : owner.suspect;
        return told == null ? null : told.stall(beat);
    }
}
