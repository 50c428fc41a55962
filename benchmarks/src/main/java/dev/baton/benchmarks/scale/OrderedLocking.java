package dev.baton.benchmarks.scale;

import dev.baton.Baton;
import dev.baton.DeadlockException;
import dev.baton.Hold;
import dev.baton.benchmarks.RunningStore;
import dev.baton.benchmarks.Workers;
import dev.baton.benchmarks.scale.Scale.Finding;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** A minute of heavy contention, in which everybody nests locks in one order, is never taken for a deadlock. */
final class OrderedLocking implements Scale.Check {
    private static final Duration LENGTH = Duration.ofMinutes(1);
    private static final int CLIENTS = 4;
    private static final int THREADS = 32;
    private static final int NAMES = 8;

    /** Only a wait of about a second is searched for a cycle, so a few holders keep their lock for longer than that. */
    private static final Duration LONG = Duration.ofMillis(1200);

    private record Counts(LongAdder acquisitions, LongAdder longWaits, LongAdder deadlocks) {}

    @Override
    public List<Finding> run(RunningStore store, double factor) {
        Counts counts = new Counts(new LongAdder(), new LongAdder(), new LongAdder());
        List<Baton> clients =
                Stream.generate(() -> store.connect()).limit(CLIENTS).toList();
        try (Workers workers = new Workers(THREADS)) {
            workers.run((thread, start) -> {
                Random random = new Random(thread);
                while (System.nanoTime() - start < LENGTH.toNanos()) {
                    Iterator<Integer> ascending =
                            random.ints(3, 0, NAMES).distinct().sorted().iterator();
                    nest(clients.get(thread % CLIENTS), ascending, random, counts);
                }
                return true;
            });
        } finally {
            clients.forEach(Baton::close);
        }
        return List.of(Finding.of(
                counts.deadlocks.sum() == 0 && counts.longWaits.sum() > 0,
                "%,d deadlocks reported in %,d nested acquisitions, of which %,d waited over a second",
                counts.deadlocks.sum(),
                counts.acquisitions.sum(),
                counts.longWaits.sum()));
    }

    private static void nest(Baton client, Iterator<Integer> names, Random random, Counts counts)
            throws InterruptedException {
        if (!names.hasNext()) {
            Thread.sleep(random.nextInt(500) == 0 ? LONG.toMillis() : 0);
            return;
        }
        long asked = System.nanoTime();
        try (Hold hold = client.lock("ordered-" + names.next()).acquire(LENGTH)) {
            counts.acquisitions.increment();
            counts.longWaits.add(System.nanoTime() - asked > 1e9 ? 1 : 0);
            nest(client, names, random, counts);
        } catch (DeadlockException e) {
            counts.deadlocks.increment();
        }
    }
}
