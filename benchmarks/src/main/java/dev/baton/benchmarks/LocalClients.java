package dev.baton.benchmarks;

import dev.baton.benchmarks.locks.AsyncLocks;
import dev.baton.benchmarks.locks.Locks;
import dev.baton.benchmarks.locks.Mode;
import io.lettuce.core.RedisClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Clients in this JVM, each with its own connections to the lock store and to the data. */
final class LocalClients implements Clients {
    private final Workload workload;
    private final List<String> names;
    private final List<Locks> clients;
    private final RedisClient dataClient;
    private final List<CriticalSection> sections;
    private final Workers workers;

    LocalClients(Workload workload, int count, String prefix, Supplier<Locks> connect, String dataUri) {
        this.workload = workload;
        names = IntStream.range(0, workload.names)
                .mapToObj(i -> prefix + "-" + workload + "-" + i)
                .toList();
        clients = Stream.generate(connect).limit(count).toList();
        if (workload == Workload.SEMAPHORE) {
            clients.get(0).createSemaphore(names.get(0));
        }
        dataClient = RedisClient.create(dataUri);
        AtomicIntegerArray holders = new AtomicIntegerArray(workload.names);
        sections = clients.stream()
                .map(client -> new CriticalSection(workload, dataClient.connect(), holders))
                .toList();
        workers = new Workers(count * workload.threads);
    }

    @Override
    public Counts run(Duration length, double arrivalsPerSecond) {
        List<AtomicLong> lastArrivals =
                clients.stream().map(client -> new AtomicLong()).toList();
        double meanGap = arrivalsPerSecond == 0 ? 0 : 1e9 * clients.size() / arrivalsPerSecond;
        Counts total = new Counts();
        workers.run((thread, start) -> {
                    int client = thread % clients.size();
                    Caller caller = new Caller(sections.get(client), start + length.toNanos());
                    if (meanGap > 0) {
                        caller.serveArrivals(clients.get(client), start, lastArrivals.get(client), meanGap);
                    } else if (clients.get(client) instanceof AsyncLocks async) {
                        CompletableFuture<Void> done = new CompletableFuture<>();
                        caller.repeatAsync(async, done);
                        done.join();
                    } else {
                        caller.repeat(clients.get(client));
                    }
                    return caller.counts;
                })
                .forEach(total::add);
        return total;
    }

    @Override
    public void close() {
        workers.close();
        clients.forEach(Locks::close);
        dataClient.close();
    }

    /** Makes one call after another until the round ends. It is also the body of its current call. */
    private final class Caller implements Locks.Body {
        final Counts counts = new Counts();
        private final CriticalSection section;
        private final long end;
        private long calledAt;
        private int name;
        private Mode mode = Mode.EXCLUSIVE;

        Caller(CriticalSection section, long end) {
            this.section = section;
            this.end = end;
        }

        void repeat(Locks locks) throws Exception {
            for (long now = System.nanoTime(); now - end < 0; now = System.nanoTime()) {
                call(locks, now);
                if (workload == Workload.THINK) {
                    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(Workload.MAX_THINK_NANOS));
                }
            }
        }

        /** A wait counts from the moment of arrival, so the time that a call spends in a backlog counts too. */
        void serveArrivals(Locks locks, long start, AtomicLong lastArrival, double meanGap) throws Exception {
            while (System.nanoTime() - end < end - start) {
                long gap = (long) (meanGap * ThreadLocalRandom.current().nextExponential());
                long arrival = start + lastArrival.addAndGet(gap);
                if (arrival - end >= 0) {
                    return;
                }
                while (System.nanoTime() - arrival < 0) {
                    LockSupport.parkNanos(arrival - System.nanoTime());
                }
                call(locks, arrival);
            }
        }

        /** Starts each call from the completion of the one before, so that no thread waits. */
        void repeatAsync(AsyncLocks locks, CompletableFuture<Void> done) {
            for (long now = System.nanoTime(); now - end < 0; now = System.nanoTime()) {
                prepare(now);
                CompletableFuture<?> call =
                        locks.holdAsync(names.get(name), this::performAsync).thenRun(this::finish);
                if (!call.isDone() || call.isCompletedExceptionally()) {
                    call.thenRun(() -> repeatAsync(locks, done)).exceptionally(error -> {
                        done.completeExceptionally(error);
                        return null;
                    });
                    return;
                }
            }
            done.complete(null);
        }

        private void call(Locks locks, long now) throws Exception {
            prepare(now);
            locks.hold(mode, names.get(name), this);
            finish();
        }

        private void prepare(long now) {
            calledAt = now;
            name = workload.nextName(ThreadLocalRandom.current());
            mode = workload.nextMode(ThreadLocalRandom.current());
        }

        private void finish() {
            counts.inTime += System.nanoTime() - end < 0 ? 1 : 0;
        }

        @Override
        public void recordWait() {
            counts.waits.recordValue(System.nanoTime() - calledAt);
        }

        @Override
        public void perform(int calls) {
            counts.updates += section.perform(mode, name, calls);
        }

        private CompletionStage<Integer> performAsync() {
            recordWait();
            return section.performAsync(name).thenApply(added -> {
                counts.updates += added;
                return added;
            });
        }
    }
}
