package dev.baton.internal.engine;

import dev.baton.LockKind;
import dev.baton.LockTimeoutException;
import dev.baton.Owner;
import dev.baton.StoreException;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One caller's wait for one name. Blocking and async calls differ only in how they wait for its outcome. */
final class Waiter {
    final LockSpec want;
    final Deadline deadline;
    final String threadName;
    final @Nullable ThreadHolds owner;
    final Moment start;

    /** Gives the tenure or throws. It is a supplier so that an exception gets the caller's own stack trace. */
    final CompletableFuture<Supplier<HoldState>> outcome = new CompletableFuture<>();

    /** Set, and read, only inside a step of its line. */
    @Nullable
    HoldState granted;

    private final LockEngine engine;
    private final JfrEvents.@Nullable Wait flight = JfrEvents.beginWait();

    Waiter(LockEngine engine, LockSpec want, Deadline deadline, String threadName, @Nullable ThreadHolds owner) {
        this.engine = engine;
        this.want = want;
        this.deadline = deadline;
        this.threadName = threadName;
        this.owner = owner;
        this.start = engine.scheduler.now();
    }

    /** Reports the completed outcome to listeners, and then returns or throws it. */
    HoldState conclude() {
        Duration waited = Duration.ofNanos(engine.scheduler.now().since(start));
        try {
            HoldState tenure = outcome.join().get();
            JfrEvents.end(flight, want, "acquired");
            engine.events.acquired(want, waited);
            return tenure;
        } catch (RuntimeException e) {
            JfrEvents.end(flight, want, e.getClass().getSimpleName());
            // A job only glances at its lock, again and again, so that is no call that gave up.
            if (e instanceof LockTimeoutException && want.kind() != LockKind.JOB) {
                engine.events.timedOut(want, waited);
            }
            throw e;
        }
    }

    LockTimeoutException busy(@Nullable Owner holder) {
        String waited =
                deadline.waitNanos() == 0 ? "" : " after " + Durations.format(Duration.ofNanos(deadline.waitNanos()));
        return new LockTimeoutException(want.name(), "The " + want + " is busy" + waited, holder);
    }

    StoreException unavailable(StoreException cause) {
        return StoreCalls.restate("Cannot get the " + want + ": ", cause);
    }
}
