package dev.baton.internal.claims;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.internal.claims.Simulation.Branch;
import dev.baton.internal.claims.Simulation.Faults;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Runs seeded random histories on real queues and claims. A queue changes only in atomic steps, so the order of events on
 * one thread covers the interleavings that many threads could produce. For a longer run, set {@code -Dbaton.holds}.
 */
class SimulationTest {
    private static final long HOLDS = Long.getLong("baton.holds", 1_000_000);
    private static final int STEPS = 150;

    @Test
    void thePromisesHoldThroughFaults() {
        assertThat(run(Faults.ALL, HOLDS)).containsExactly(Branch.values());
    }

    @Test
    void withoutFaultsNothingIsLostOrUnavailable() {
        assertThat(run(Faults.NONE, Math.max(500_000, HOLDS / 10)))
                .isEqualTo(EnumSet.range(Branch.RELEASED, Branch.DOWNGRADED));
    }

    @Test
    void aStoreThatForgetsWithoutAPauseIsCaught() {
        assertThatThrownBy(() -> run(Faults.STORE_WITHOUT_PAUSE, 2_000_000))
                .hasStackTraceContaining("Conflicting holds are valid");
    }

    @Test
    void aSeedAlwaysGivesTheSameHistory() {
        assertThat(runSeed(7, Faults.ALL).counts.toString())
                .isEqualTo(runSeed(7, Faults.ALL).counts.toString());
    }

    /** Runs the seeds from zero up, on all cores, until they have made enough holds. Returns the branches reached. */
    private static Set<Branch> run(Faults faults, long holds) {
        Map<Branch, Long> reached = new ConcurrentSkipListMap<>();
        AtomicLong done = new AtomicLong();
        long seeds = 0;
        for (; done.get() < holds; seeds += 8) {
            LongStream.range(seeds, seeds + 8).parallel().forEach(seed -> {
                Simulation simulation = runSeed(seed, faults);
                done.addAndGet(simulation.holds);
                simulation.counts.forEach((branch, count) -> reached.merge(branch, count.sum(), Long::sum));
            });
        }
        System.out.printf("Faults %s: %,d holds in %,d seeds: %s%n", faults, done.get(), seeds, reached);
        return reached.keySet();
    }

    private static Simulation runSeed(long seed, Faults faults) {
        Simulation simulation = new Simulation(seed, faults);
        try {
            simulation.run(STEPS);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed " + seed + " failed: " + e.getMessage(), e);
        }
        return simulation;
    }
}
