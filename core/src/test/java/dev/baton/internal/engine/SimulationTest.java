package dev.baton.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Runs seeded random histories on real engines. A line changes only in atomic steps, so the order of events on one
 * thread covers the interleavings that many threads could produce. For a longer search, set {@code -Dbaton.seeds}.
 */
class SimulationTest {
    private static final int SEEDS = Integer.getInteger("baton.seeds", 200);

    @Test
    void thePromisesHoldThroughFaults() {
        Map<Simulation.Ending, Integer> endings = run(true);

        assertThat(endings.keySet()).containsExactlyInAnyOrder(Simulation.Ending.values());
    }

    @Test
    void withoutFaultsNothingIsLostOrUnavailable() {
        Map<Simulation.Ending, Integer> endings = run(false);

        assertThat(endings.keySet())
                .containsExactlyInAnyOrder(
                        Simulation.Ending.RELEASED, Simulation.Ending.BUSY, Simulation.Ending.INTERRUPTED);
    }

    private static Map<Simulation.Ending, Integer> run(boolean faults) {
        Map<Simulation.Ending, Integer> endings = new EnumMap<>(Simulation.Ending.class);
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                new Simulation(seed, faults, ending -> endings.merge(ending, 1, Integer::sum)).run(150);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + " failed", e);
            }
        }
        return endings;
    }
}
