package dev.baton;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A number of permits, served in order of arrival. Permits belong to their {@link Hold}: they are never reentrant,
 * any thread may return them, and they come back when their process dies. Waiting and failing work as for {@link
 * DistributedLock}. A client that gives another capacity than those who hold or wait gets {@link
 * CapacityMismatchException}.
 */
public interface DistributedSemaphore {

    /**
     * Takes all the permits or none, waiting at most {@code wait}.
     *
     * @throws LockTimeoutException if others still have them
     */
    Hold acquire(int permits, Duration wait) throws InterruptedException;

    /** Takes all the permits, or returns empty if others still have them after {@code wait}. */
    default Optional<Hold> tryAcquire(int permits, Duration wait) throws InterruptedException {
        try {
            return Optional.of(acquire(permits, wait));
        } catch (LockTimeoutException busy) {
            return Optional.empty();
        }
    }

    /** Takes the permits without blocking. Cancelling the future withdraws the claim. */
    CompletableFuture<Hold> acquireAsync(int permits, Duration wait);

    /** Runs {@code body} with the permits without blocking. It works as {@link DistributedLock#callAsync}. */
    <T extends @Nullable Object> CompletableFuture<T> callAsync(
            int permits, Duration wait, Function<? super Hold, ? extends CompletionStage<T>> body);

    /** Returns the name of this semaphore. */
    String name();
}
