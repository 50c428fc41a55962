package dev.baton.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.testkit.Poll;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** The durations that the suites use, and helpers that wait. */
final class Await {
    /** The lease of clients whose claims a test wants to see renewed or expire. Holds survive a pause of 2.5 s. */
    static final Duration LEASE = Duration.ofSeconds(4);

    /** The promised time within which the claims of a dead process are gone. */
    static final Duration RECOVERY_LIMIT = LEASE.plusSeconds(3);

    /** The longest wait for something that must happen, generous enough for a loaded machine. */
    static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    /** The lease of all other clients. It is longer than any wait, so that an expiry cannot hide a missing release. */
    static final Duration LONG_LEASE = LONGEST_WAIT.multipliedBy(3);

    /** How long to watch for something that must not happen. */
    static final Duration SHORT_WAIT = Duration.ofMillis(300);

    private static final Duration POLL = Duration.ofMillis(50);

    private Await() {}

    /** Waits until the assertion passes. */
    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(POLL)
                .atMost(LONGEST_WAIT)
                .untilAsserted(assertion);
    }

    /** Checks repeatedly that the assertion passes for the whole duration. */
    static void assertThroughout(Duration duration, Runnable assertion) throws InterruptedException {
        long start = System.nanoTime();
        assertion.run();
        while (since(start).compareTo(duration) < 0) {
            Thread.sleep(POLL.toMillis());
            assertion.run();
        }
    }

    /** Checks that the future does not complete within {@link #SHORT_WAIT}. */
    static void assertPending(Future<?> future) throws InterruptedException {
        assertThroughout(SHORT_WAIT, () -> assertThat(future).isNotDone());
    }

    /** Returns the result of a future that must succeed. */
    static <T> T join(Future<T> future) {
        return Poll.join(future, LONGEST_WAIT);
    }

    /** Returns the exception of a future that must fail. */
    static Throwable failureOf(Future<?> future) {
        return assertThat(future)
                .failsWithin(LONGEST_WAIT)
                .withThrowableOfType(ExecutionException.class)
                .havingCause()
                .actual();
    }

    static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }
}
