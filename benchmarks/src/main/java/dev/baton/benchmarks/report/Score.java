package dev.baton.benchmarks.report;

import java.util.List;

/**
 * How one contender did in one workload.
 *
 * @param rates acquisitions a second, for each round
 * @param storeOperations for each acquisition, by the store's own count; 0 where that says nothing
 */
public record Score(
        String contender,
        Role role,
        List<Double> rates,
        double p50Millis,
        double p99Millis,
        double maxMillis,
        double storeOperations) {

    /** What a contender is compared as. */
    public enum Role {
        BATON,
        /** Another library that users could choose instead. */
        PEER,
        /** No distributed lock, but a measure of what the machine allows. */
        BASELINE
    }

    public double median() {
        List<Double> sorted = rates.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }
}
