package dev.baton.benchmarks.scale;

import static dev.baton.benchmarks.scale.GrowthCheck.WAIT;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The loads of the {@link GrowthCheck}s. Each call is asynchronous, so that the size is not limited by threads. */
final class Loads {
    private static final int PERMITS = 50;
    private static final int HOLDS_PER_CLIENT = 10;

    private static final Executor WORK = Executors.newSingleThreadExecutor(Threads.daemons("work"));

    private Loads() {}

    /** Three clients take this many read holds of one name, and then release them. */
    static long readers(Supplier<Baton> connect, String name, int size) {
        List<Baton> clients = Stream.generate(connect).limit(3).toList();
        long start = System.nanoTime();
        List<Hold> holds =
                all(size, i -> clients.get(i % 3).readWriteLock(name).readLock().acquireAsync(WAIT));
        all(size, i -> holds.get(i).closeAsync());
        return System.nanoTime() - start;
    }

    /** This many calls from three clients compete for 50 permits. */
    static long permits(Supplier<Baton> connect, String name, int size) {
        List<Baton> clients = Stream.generate(connect).limit(3).toList();
        long start = System.nanoTime();
        all(size, i -> clients.get(i % 3).semaphore(name, PERMITS).callAsync(1, WAIT, Loads::work));
        return System.nanoTime() - start;
    }

    /** This many calls from three clients wait for one ordinary lock. */
    static long waiters(Supplier<Baton> connect, String name, int size) {
        List<Baton> clients = Stream.generate(connect).limit(3).toList();
        long start = System.nanoTime();
        all(size, i -> clients.get(i % 3).lock(name).callAsync(WAIT, Loads::work));
        return System.nanoTime() - start;
    }

    /** This many calls wait for one fair lock, a hundred from each client. */
    static long fairWaiters(Supplier<Baton> connect, String name, int size) {
        List<Baton> clients =
                Stream.generate(connect).limit(Math.max(1, size / 100)).toList();
        long start = System.nanoTime();
        all(size, i -> clients.get(i % clients.size()).fairLock(name).callAsync(WAIT, Loads::work));
        return System.nanoTime() - start;
    }

    /** This many clients each take one name ten times, one call after another. */
    static long clients(Supplier<Baton> connect, String name, int size) {
        List<Baton> clients = Stream.generate(connect).limit(size).toList();
        long start = System.nanoTime();
        all(size, i -> {
            CompletableFuture<Long> calls = CompletableFuture.completedFuture(0L);
            for (int call = 0; call < HOLDS_PER_CLIENT; call++) {
                calls = calls.thenCompose(
                        before -> clients.get(i).fairLock(name).callAsync(WAIT, Loads::work));
            }
            return calls;
        });
        return System.nanoTime() - start;
    }

    /** One {@code tryLock()} takes this many free names. */
    static long multiLock(Supplier<Baton> connect, String name, int size) throws InterruptedException {
        Baton client = connect.get();
        String[] names = IntStream.range(0, size).mapToObj(i -> name + i).toArray(String[]::new);
        long start = System.nanoTime();
        client.multiLock(names).acquire(Duration.ZERO).close();
        return System.nanoTime() - start;
    }

    private static CompletableFuture<Long> work(Hold hold) {
        return CompletableFuture.supplyAsync(hold::token, WORK);
    }

    private static <T> List<T> all(int count, IntFunction<CompletableFuture<T>> call) {
        return IntStream.range(0, count).mapToObj(call).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }
}
