package dev.baton.benchmarks.scale;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.benchmarks.RunningStore;
import dev.baton.benchmarks.Workers;
import dev.baton.benchmarks.scale.Scale.Finding;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One client holds very many locks for three leases, with little heap for each and no thread for any. */
final class ManyHolds implements Scale.Check {
    private static final int THREADS = 50;
    private static final Duration THREE_LEASES = Duration.ofSeconds(30);
    private static final int MAX_BYTES_A_HOLD = 2048;

    /** Bounded pools start their threads on demand, so a few more may appear. */
    private static final int MAX_NEW_THREADS = 8;

    @Override
    public List<Finding> run(RunningStore store, double factor) throws InterruptedException {
        int count = (int) (factor * (store.kind.isRedis() ? 100_000 : 10_000));
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        ThreadLocal<List<Hold>> own = ThreadLocal.withInitial(ArrayList::new);
        try (Baton baton = store.connect();
                Workers workers = new Workers(THREADS)) {
            workers.run((thread, start) -> baton.lock("first-" + thread).call(THREE_LEASES, Hold::token));
            long heapBefore = Scale.liveHeap();
            int threadsBefore = threads.getThreadCount();
            threads.resetPeakThreadCount();

            workers.run((thread, start) -> {
                for (int i = thread; i < count; i += THREADS) {
                    own.get().add(baton.lock("hold-" + i).acquire(THREE_LEASES));
                }
                return true;
            });
            Thread.sleep(THREE_LEASES.toMillis());

            long bytesAHold = (Scale.liveHeap() - heapBefore) / count;
            int threadsAtMost = threads.getPeakThreadCount();
            long inStore = baton.inspector().locks("hold-").count();
            long kept = workers.run((thread, start) -> releaseValid(own.get().stream())).stream()
                    .reduce(0L, Long::sum);
            return List.of(
                    Finding.of(
                            kept == count && inStore == count,
                            "of %,d holds, %,d were valid and %,d in the store after 3 leases",
                            count,
                            kept,
                            inStore),
                    Finding.of(bytesAHold < MAX_BYTES_A_HOLD, "%,d bytes of heap a hold", bytesAHold),
                    Finding.of(
                            threadsAtMost - threadsBefore <= MAX_NEW_THREADS,
                            "%d threads before, at most %d while holding (%d are the callers)",
                            threadsBefore,
                            threadsAtMost,
                            THREADS));
        }
    }

    private static long releaseValid(Stream<Hold> holds) {
        List<Hold> valid = holds.filter(Hold::isValid).toList();
        valid.forEach(Hold::close);
        return valid.size();
    }
}
