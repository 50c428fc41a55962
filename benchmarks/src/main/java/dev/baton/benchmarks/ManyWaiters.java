package dev.baton.benchmarks;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.benchmarks.Scale.Finding;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A hand-over takes no longer with 10,000 waiters, from three clients, than about twice what it takes with 1,000. */
final class ManyWaiters implements Scale.Check {
    private static final Duration WAIT = Duration.ofMinutes(10);
    private static final int FEW = 1_000;
    private static final int MANY = 10_000;

    @Override
    public List<Finding> run(RunningStore store) throws InterruptedException {
        try (Baton a = store.connect();
                Baton b = store.connect();
                Baton c = store.connect();
                Baton gate = store.connect()) {
            List<Baton> clients = List.of(a, b, c);
            return List.of(
                    compare("ordinary", Baton::lock, gate, clients), compare("fair", Baton::fairLock, gate, clients));
        }
    }

    private static Finding compare(
            String kind, BiFunction<Baton, String, DistributedLock> lock, Baton gate, List<Baton> clients)
            throws InterruptedException {
        List<DistributedLock> locks =
                clients.stream().map(client -> lock.apply(client, kind)).toList();
        microsAHandOver(
                gate, kind, locks, MANY); // Warms up, so that the smaller run is not the slower for being first.
        double few = microsAHandOver(gate, kind, locks, FEW);
        double many = microsAHandOver(gate, kind, locks, MANY);
        return Finding.of(
                many <= 2 * few,
                "%s lock: all finished, at %.0f us a hand-over with %,d waiters and %.0f us with %,d (%.2fx)",
                kind,
                few,
                FEW,
                many,
                MANY,
                many / few);
    }

    private static double microsAHandOver(Baton gate, String name, List<DistributedLock> locks, int waiters)
            throws InterruptedException {
        ExecutorService releaser = Executors.newSingleThreadExecutor();
        try {
            Hold closedGate = gate.lock(name).acquire(WAIT);
            CompletableFuture<Void> all = CompletableFuture.allOf(IntStream.range(0, waiters)
                    .mapToObj(i -> locks.get(i % locks.size()).acquireAsync(WAIT))
                    .map(waiter -> waiter.thenAcceptAsync(Hold::close, releaser))
                    .toArray(CompletableFuture[]::new));
            while (!all.isDone() && waiting(gate, name) < waiters) {
                Thread.sleep(500);
            }
            long start = System.nanoTime();
            closedGate.close();
            all.join();
            return (System.nanoTime() - start) / 1e3 / waiters;
        } finally {
            releaser.shutdown();
        }
    }

    private static int waiting(Baton observer, String name) {
        return observer.inspector().show(name).lock().waiters().stream()
                .mapToInt(claim -> 1 + claim.queued())
                .sum();
    }
}
