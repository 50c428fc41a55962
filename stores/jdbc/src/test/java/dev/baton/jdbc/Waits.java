package dev.baton.jdbc;

import dev.baton.testkit.Poll;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Ways to run things side by side, and to wait for them with room for a loaded machine. */
final class Waits {
    static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

    interface Numbered<T> {
        T run(int number) throws Exception;
    }

    private Waits() {}

    static <T> CompletableFuture<T> start(Callable<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                result.complete(call.call());
            } catch (Exception | AssertionError e) {
                result.completeExceptionally(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
        return result;
    }

    /** Runs the work on this many threads, which start together. */
    static <T> List<T> together(int threads, Numbered<T> work) {
        CyclicBarrier gate = new CyclicBarrier(threads);
        return joinAll(IntStream.range(0, threads)
                .mapToObj(number -> start(() -> {
                    gate.await();
                    return work.run(number);
                }))
                .toList());
    }

    static <T> T join(Future<T> future) {
        return Poll.join(future, LONGEST_WAIT);
    }

    static <T> List<T> joinAll(List<CompletableFuture<T>> futures) {
        return futures.stream().map(Waits::join).toList();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .atMost(LONGEST_WAIT)
                .untilAsserted(assertion);
    }
}
