package dev.baton;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A lock that works across processes and is renewed for as long as it is held.
 *
 * <p>A blocking call ties the hold to its thread. That thread can re-enter through any lock object of the same {@link
 * Baton}, name and mode, and no other thread can release. Releasing a lost hold throws {@link LockLostException}. If the
 * thread asks for the lock again without that release, the first such call throws it too, and later calls start anew.
 *
 * <p>{@code false}, an empty result and {@link LockTimeoutException} always mean that someone else has the lock. If the
 * store cannot say, a timed call throws {@link StoreUnavailableException} within its wait plus one request timeout, and
 * an untimed call keeps trying. A call that fails leaves no claim behind. A blocked thread that is part of a deadlock
 * may get {@link DeadlockException}. {@link #newCondition()} is not supported.
 */
public interface DistributedLock extends Lock {
    /** Returns the name of this lock. For a multi-lock, it returns the sorted names with commas between them. */
    default String name() {
        return String.join(",", names());
    }

    /** Returns the names that this lock takes, in sorted order. Only a multi-lock has more than one. */
    List<String> names();

    /**
     * Takes the lock, waiting at most {@code wait}.
     *
     * @throws LockTimeoutException if someone else still has it
     */
    Hold acquire(Duration wait) throws InterruptedException;

    /** Takes the lock, or returns empty if someone else still has it after {@code wait}. */
    default Optional<Hold> tryAcquire(Duration wait) throws InterruptedException {
        try {
            return Optional.of(acquire(wait));
        } catch (LockTimeoutException busy) {
            return Optional.empty();
        }
    }

    /**
     * Runs {@code body} under the lock. If the body throws and the hold was lost as well, the body's exception comes
     * first, with the loss suppressed.
     *
     * @throws LockTimeoutException if someone else still has the lock after {@code wait}
     * @throws LockLostException if the hold was lost before the body ended
     */
    default <T extends @Nullable Object, X extends Exception> T call(Duration wait, Body<T, X> body)
            throws X, InterruptedException {
        try (Hold hold = acquire(wait)) {
            return body.run(hold);
        }
    }

    /** Works as {@link #call}, for a body that has no result. */
    default <X extends Exception> void run(Duration wait, Action<X> body) throws X, InterruptedException {
        try (Hold hold = acquire(wait)) {
            body.run(hold);
        }
    }

    /**
     * Runs {@code body} under the lock without blocking, and releases the lock when the body's stage ends. The future
     * completes after the release, with the result of that stage or with an exception that {@link #call} would throw.
     *
     * <p>It is safe to cancel the future or to let it time out. If the body has not begun, it never runs and the claim is
     * withdrawn. If it has begun, the lock is kept until its stage ends. The hold belongs to no thread and is never
     * reentrant.
     */
    <T extends @Nullable Object> CompletableFuture<T> callAsync(
            Duration wait, Function<? super Hold, ? extends CompletionStage<T>> body);

    /**
     * Takes the lock without blocking. The hold belongs to no thread, so it is not reentrant and any thread may close it.
     * Prefer {@link #callAsync}, which also takes care of the release.
     *
     * <p>The claim is withdrawn if you cancel or complete the future, or if every stage that you derived from it ends
     * before it has received the hold. Once your code has the hold, it is renewed until you close it.
     */
    CompletableFuture<Hold> acquireAsync(Duration wait);

    /**
     * Returns a view of this lock for code that runs inside these holds but on no fixed thread, such as a coroutine.
     * {@link #callAsync} and {@link #acquireAsync} of the view re-enter each name that one of the holds covers, at once
     * and with the same token, and take the other names as usual. Closed holds, permits, and holds that belong to a
     * thread or to another {@link Baton} are ignored.
     *
     * <p>The call fails with {@link LockLostException} if the covering hold is lost, and with {@link
     * IllegalStateException} if it asks to write inside a read hold.
     */
    DistributedLock reentering(List<Hold> outer);

    /** Tells, without I/O, whether this thread has a hold that is still valid. */
    boolean isHeldByCurrentThread();

    /** Returns, without I/O, how many times this thread has entered a hold that is still valid, or zero. */
    int getHoldCount();

    /**
     * Asks the store whether any thread of any process holds this lock. A read lock counts only readers, and any other
     * lock only exclusive holders. A multi-lock is locked if any of its names is. The answer is for monitoring, since
     * it can change at once.
     *
     * @throws StoreUnavailableException if the store cannot say
     */
    boolean isLocked();

    /** Returns a view of this lock whose holds are lost after {@code maxHold}. Re-entry does not change the limit. */
    DistributedLock withMaxHold(Duration maxHold);

    /** Work done under a lock. */
    @FunctionalInterface
    interface Body<T extends @Nullable Object, X extends Exception> {
        /** Does the work while {@code hold} is open. */
        T run(Hold hold) throws X;
    }

    /** Work that is done under a lock and has no result. */
    @FunctionalInterface
    interface Action<X extends Exception> {
        /** Does the work while {@code hold} is open. */
        void run(Hold hold) throws X;
    }
}
