package dev.baton.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for what another process does, on the calling thread. */
public final class Poll {
    /** Long enough for a server to start on a machine that is badly overloaded. */
    static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    private Poll() {}

    /** Returns the first value that a search finds, or fails after two minutes. */
    public static <T> T until(String wanted, Supplier<Optional<T>> search) {
        List<T> found = new ArrayList<>();
        if (!within(LONGEST_WAIT, () -> search.get().map(found::add).isPresent())) {
            throw new IllegalStateException("Waited in vain for " + wanted);
        }
        return found.get(0);
    }

    /** Returns the result of a future that must succeed within the limit. */
    public static <T> T join(Future<T> future, Duration limit) {
        try {
            return future.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new AssertionError("The call failed with " + e.getCause(), e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("The call did not end", e);
        }
    }

    /** Returns whether the condition came true within the limit. */
    public static boolean within(Duration limit, BooleanSupplier condition) {
        long start = System.nanoTime();
        for (long pauseMillis = 2; !condition.getAsBoolean(); pauseMillis = Math.min(pauseMillis * 2, 40)) {
            if (System.nanoTime() - start > limit.toNanos()) {
                return false;
            }
            try {
                Thread.sleep(pauseMillis);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted while waiting for another process", e);
            }
        }
        return true;
    }
}
