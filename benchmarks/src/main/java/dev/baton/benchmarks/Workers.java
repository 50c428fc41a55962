package dev.baton.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A fixed number of threads that start each piece of work together. */
public final class Workers implements AutoCloseable {
    private static final int HUNG_AFTER_MINUTES = 15;

    private final int size;
    private final ExecutorService threads;

    public interface Job<T> {
        /** Does one thread's share. {@code start} is the {@code nanoTime} at which all were let go. */
        T run(int thread, long start) throws Exception;
    }

    public Workers(int size) {
        this.size = size;
        threads = Executors.newFixedThreadPool(size);
    }

    /** Returns the results of all threads, or throws as soon as one fails. */
    public <T> List<T> run(Job<T> job) {
        AtomicLong start = new AtomicLong();
        CyclicBarrier ready = new CyclicBarrier(size, () -> start.set(System.nanoTime()));
        CompletionService<T> finished = new ExecutorCompletionService<>(threads);
        for (int i = 0; i < size; i++) {
            int thread = i;
            finished.submit(() -> {
                ready.await();
                return job.run(thread, start.get());
            });
        }
        List<T> results = new ArrayList<>();
        try {
            while (results.size() < size) {
                Future<T> next = finished.poll(HUNG_AFTER_MINUTES, TimeUnit.MINUTES);
                if (next == null) {
                    throw new IllegalStateException((size - results.size()) + " threads hang");
                }
                results.add(next.get());
            }
        } catch (ExecutionException | InterruptedException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
        return results;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
