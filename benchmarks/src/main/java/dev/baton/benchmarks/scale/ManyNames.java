package dev.baton.benchmarks.scale;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.benchmarks.RunningStore;
import dev.baton.benchmarks.Workers;
import dev.baton.benchmarks.scale.Scale.Finding;
import dev.baton.testservers.redis.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Very many names, each used once, leave nothing in the heap or in the store. */
final class ManyNames implements Scale.Check {
    private static final int THREADS = 64;
    private static final Duration WAIT = Duration.ofSeconds(30);

    /** In bytes. Anything that was kept for each name would add up to far more. */
    private static final long NEAR = 2_000_000;

    @Override
    public List<Finding> run(RunningStore store, double factor) throws InterruptedException {
        int names = (int) (factor * (store.kind.isRedis() ? 1_000_000 : 100_000));
        try (Baton baton = store.connect();
                Workers workers = new Workers(THREADS)) {
            use(baton, workers, "warm-", names / 50);
            long firstToken = baton.lock("name-0").call(WAIT, Hold::token);
            long heap = Scale.liveHeap();
            long memory = redisMemory(store);

            use(baton, workers, "name-", names);

            List<Finding> findings = new ArrayList<>();
            findings.add(near(names, "heap", heap, Scale.liveHeap()));
            if (store.kind.isRedis()) {
                findings.add(near(names, "Redis's memory", memory, redisMemory(store)));
            }
            long left = baton.inspector().locks("").count();
            boolean rose = baton.lock("name-0").call(WAIT, Hold::token) > firstToken;
            findings.add(Finding.of(
                    left == 0 && rose, "%d names are left, and the first's token %s", left, rose ? "rose" : "fell"));
            return findings;
        }
    }

    private static Finding near(int names, String what, long before, long after) {
        return Finding.of(
                after - before < NEAR,
                "%s: %,d KB before %,d names, %,d KB after",
                what,
                before >> 10,
                names,
                after >> 10);
    }

    private static void use(Baton baton, Workers workers, String prefix, int count) {
        workers.run((thread, start) -> {
            for (int i = thread; i < count; i += THREADS) {
                baton.lock(prefix + i).acquire(WAIT).close();
            }
            return true;
        });
    }

    private static long redisMemory(RunningStore store) {
        return store.topology.servers().stream()
                .map(server -> server instanceof RedisServer redis ? redis.info("used_memory") : "")
                .mapToLong(bytes -> bytes.isEmpty() ? 0 : Long.parseLong(bytes))
                .sum();
    }
}
