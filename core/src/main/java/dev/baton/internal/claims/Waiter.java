package dev.baton.internal.claims;

import dev.baton.LockTimeoutException;
import dev.baton.Owner;
import dev.baton.StoreException;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.LowMemory;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Answer;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One caller's wait for one name. It ends with a hold or with an error. */
public final class Waiter {
    final LockSpec spec;
    final Deadline deadline;
    final Moment start;
    final String threadName;
    final @Nullable HoldOwner owner;
    final boolean blocking;
    final Runnable wakeUp;

    // These are written only inside a step of the queue.
    volatile @Nullable LocalQueue queue;
    volatile boolean invited;
    volatile @Nullable HoldState hold;

    /** It is a supplier, so that the exception gets the stack trace of the caller. */
    volatile @Nullable Supplier<? extends RuntimeException> error;

    /**
     * Creates a waiter.
     *
     * @param owner the thread that the hold will belong to, if any
     * @param blocking whether a thread waits, which must then answer {@linkplain #acceptInvitation invitations}
     * @param wakeUp is run when the wait has ended and for each invitation. It must not block
     */
    public Waiter(
            LockSpec spec,
            Deadline deadline,
            Moment start,
            String threadName,
            @Nullable HoldOwner owner,
            boolean blocking,
            Runnable wakeUp) {
        this.spec = spec;
        this.deadline = deadline;
        this.start = start;
        this.threadName = threadName;
        this.owner = owner;
        this.blocking = blocking;
        this.wakeUp = wakeUp;
    }

    public LockSpec spec() {
        return spec;
    }

    public Deadline deadline() {
        return deadline;
    }

    public boolean isDone() {
        return hold != null || error != null;
    }

    public boolean isDoneOrInvited() {
        return invited || isDone();
    }

    /** Returns the hold, or null if the wait goes on or has failed. */
    public @Nullable HoldState hold() {
        return hold;
    }

    /** Returns the exception of a wait that has failed. */
    public RuntimeException error() {
        return Objects.requireNonNull(error).get();
    }

    /** If the waiter was invited to take a free claim, tries to. A running thread may have been quicker. */
    public void acceptInvitation() {
        if (invited && !isDone()) {
            queue().acceptInvitation(this);
        }
    }

    /** Notes that the wait is over. The waiter fails only when it is known whether the lock is busy. */
    public void timeUp() {
        queue().timeUp(this);
    }

    /** Fails the waiter because the store has not said in time whether the lock is busy. */
    public void giveUp() {
        queue().giveUp(this);
    }

    /** Fails the waiter, unless it has an outcome already. */
    public void fail(Supplier<? extends RuntimeException> reason) {
        queue().fail(this, reason);
    }

    /** Ends the wait, and gives back the hold if it came first. The future completes when no claim is left of it. */
    public CompletableFuture<?> cancel() {
        while (true) {
            try {
                LocalQueue joined = queue;
                return joined == null ? Futures.DONE : joined.cancel(this);
            } catch (OutOfMemoryError e) {
                LowMemory.pause();
            }
        }
    }

    private LocalQueue queue() {
        return Objects.requireNonNull(queue);
    }

    LockTimeoutException busy(@Nullable Owner holder) {
        String waited =
                deadline.waitNanos() == 0 ? "" : " after " + Durations.format(Duration.ofNanos(deadline.waitNanos()));
        return new LockTimeoutException(spec.name(), "The " + spec + " is busy" + waited, holder);
    }

    StoreException unavailable(StoreException cause) {
        return StoreCalls.restate("Cannot get the " + spec + ": ", cause);
    }

    StoreUnavailableException paused(Answer.Paused pause) {
        Duration rounded = Duration.ofSeconds(pause.remaining().toSeconds() + 1);
        return new StoreUnavailableException(
                "Cannot get the " + spec + " now; try again in " + Durations.format(rounded) + ". " + pause.reason(),
                null,
                pause.remaining());
    }
}
