package dev.baton.spi;

import dev.baton.Hold;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/**
 * Lets a framework tie holds to a scope of its own, such as a transaction. Unless a method says otherwise, it is called
 * on the thread of the user's call.
 */
public interface AcquireHook {
    /** Called before a blocking call asks for a lock, permits or a job's hold, except on re-entry. Throw to refuse. */
    default void beforeAcquire(String name) {}

    /** Called in place of {@link #beforeAcquire} when the call does not block. Throw to refuse. */
    default void beforeAcquireAsync(String name) {
        beforeAcquire(name);
    }

    /**
     * Called for each name when a blocking call has succeeded, except on re-entry. If it throws, the call releases what
     * it took and throws the same exception.
     *
     * @param keep gives a further handle on the hold, which is not released until that handle is closed too
     */
    default void afterAcquire(Supplier<Hold> keep) {}

    /**
     * Called right after {@link #afterAcquire}, so that a framework can watch the hold.
     *
     * @param hold a view of the hold, which must not be closed
     * @param returned whether the user gets a {@link Hold}, which {@code lock()} and {@code tryLock()} do not give
     * @return an action that runs once, when the user is done with the hold. That is before the release, on the thread
     *     that closes the user's last entry. It is earlier if the owning thread is told that the hold is lost
     */
    default Runnable onHold(Hold hold, boolean returned) {
        return () -> {};
    }

    /** Called before an item is handed to a batcher. Throw to refuse. */
    default void beforeBatchCall(String name) {}

    /** Runs the body of one batch, on the thread that was chosen to run it. */
    default <T> T aroundBatch(String name, Hold hold, Callable<T> body) throws Exception {
        return body.call();
    }
}
